const reported = new Set<string>();

/** Tells the developer of a mistake. Ports and tools are checked again and again, and each fault is worth one error. */
export function reportOnce(problem: string): boolean {
  if (reported.has(problem)) return false;
  reported.add(problem);
  console.error(`agent-panel: ${problem}`);
  return true;
}
