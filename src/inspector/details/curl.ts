/** One word for a POSIX shell. A terminal acts on control characters even inside quotes, so `text` must have none. */
const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const CONTROL = /\p{Cc}/gu;

/**
 * A command that sends `body` again. It has no credentials, since the log holds no header. The body goes through a pipe
 * because an argument of a program may be no longer than 128 kB.
 */
export function curlCommand(url: string, body: unknown): string {
  const json = JSON.stringify(body).replace(CONTROL, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return [
    `printf '%s' ${quoted(json)} |`,
    `  curl --no-buffer --location --globoff --url ${quoted(url.replace(CONTROL, encodeURIComponent))} \\`,
    `    -H 'content-type: application/json' -H 'accept: text/event-stream' --data-binary @-`,
  ].join('\n');
}
