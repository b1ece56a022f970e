// Reads a file for a message, with the page's secret fields in mind.
import type { Attachment } from '../files/attachment.js';
import { readFile } from '../files/read-file.js';
import { attempt, secretsOf } from '../targets/describe.js';
import type { Target } from '../targets/target.js';
import { isSecret } from '../util/secrets.js';

/** A column is named as people know its field, so the labels of secret fields count too. */
function secretColumnsOf(target: Target): string[] {
  const secrets = secretsOf(target);
  const labels = attempt(
    () => Object.entries(target.port.labels ?? {}),
    () => [],
  );
  return [...secrets, ...labels.flatMap(([field, label]) => (isSecret(field, secrets) ? String(label) : []))];
}

export const readForPage = (file: File, targets: Target[], attached?: readonly Attachment[]): Promise<Attachment[]> =>
  readFile(file, { attached, secrets: targets.flatMap(secretColumnsOf) });
