import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';

test("each action's input type is inferred from its schema", { timeout: 120_000 }, () => {
  const file = fileURLToPath(new URL('inference.ts', import.meta.url));
  const options = { strict: true, skipLibCheck: true, noEmit: true, types: [], module: ts.ModuleKind.NodeNext };
  const problems = ts.getPreEmitDiagnostics(ts.createProgram([file], options));
  expect(ts.formatDiagnostics(problems, ts.createCompilerHost(options))).toBe('');
});
