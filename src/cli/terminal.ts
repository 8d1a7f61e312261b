import { once } from 'node:events';

let readerGone = false;

// A reader such as `head` closes the pipe once it has enough, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  readerGone = true;
  if (error.code === 'EPIPE') return;
  say(`Can't write the output: ${error.message}`);
  process.exitCode = 1;
});

export function isReaderGone(): boolean {
  return readerGone;
}

/** Writes results to standard output, at the reader's pace. */
export async function output(data: string | Buffer): Promise<void> {
  if (!readerGone && !process.stdout.write(data)) await once(process.stdout, 'drain').catch(() => undefined);
}

/** Shows control characters as escapes, so that users' text can't steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => {
    const escaped = JSON.stringify(character).slice(1, -1);
    return escaped === character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : escaped;
  });
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** Writes a message to standard error. */
export function say(message: string): void {
  process.stderr.write(`${printableLines(message)}\n`);
}
