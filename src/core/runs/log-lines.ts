import { open, type FileHandle } from 'node:fs/promises';

const LINE_FEED = 10;
const FIRST_TRY_BYTES = 4096;

/** Whole lines from `offset` on: about `bytes` of them, or one longer line. A line still being written is left for later. */
export function readLines(path: string, offset: number, bytes: number): Promise<{ text: string; end: number }> {
  return withFile(path, async (file, size) => {
    for (let length = bytes; ; length *= 8) {
      const chunk = await readRange(file, offset, Math.min(size, offset + length));
      const whole = chunk.lastIndexOf(LINE_FEED) + 1;
      if (whole > 0 || offset + length >= size) return { text: chunk.toString('utf8', 0, whole), end: offset + whole };
    }
  });
}

export async function readFirstLine(path: string): Promise<string> {
  const { text } = await readLines(path, 0, FIRST_TRY_BYTES);
  return text.slice(0, text.indexOf('\n') + 1);
}

export function readLastLine(path: string): Promise<string> {
  return withFile(path, async (file, size) => {
    for (let length = FIRST_TRY_BYTES; ; length *= 8) {
      const chunk = await readRange(file, Math.max(0, size - length), size);
      const start = chunk.lastIndexOf(LINE_FEED, -2) + 1;
      if (start > 0 || length >= size) return chunk.toString('utf8', start);
    }
  });
}

async function readRange(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.max(0, end - start));
  const { bytesRead } = await file.read(buffer, 0, buffer.length, start);
  return buffer.subarray(0, bytesRead);
}

async function withFile<T>(path: string, use: (file: FileHandle, size: number) => Promise<T>): Promise<T> {
  const file = await open(path);
  try {
    return await use(file, (await file.stat()).size);
  } finally {
    await file.close();
  }
}
