import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Result } from '../core/sql/result';
import type { Cell } from '../protocol/results';
import { isReaderGone, output, printable } from './terminal';

export const PRINT_FORMATS = ['table', 'csv', 'jsonl'] as const;
export type PrintFormat = (typeof PRINT_FORMATS)[number];

const CELLS_PER_PAGE = 50_000;
/** A longer value is printed whole, but does not widen its column. */
const MAX_PADDING = 80;

export async function printResult(result: Result, rowCount: number, format: PrintFormat): Promise<void> {
  if (format === 'table') return printTable(result, rowCount);
  const path = await result.export(format);
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
      if (isReaderGone()) break;
      await output(chunk as Buffer);
    }
  } finally {
    await rm(path);
  }
}

async function printTable(result: Result, rowCount: number): Promise<void> {
  const { columns } = result;
  const limit = Math.ceil(CELLS_PER_PAGE / columns.length);
  const pageAt = (offset: number): Promise<Cell[][]> => result.page({ offset, limit, clip: false });
  const first = await pageAt(0);
  if (columns[1]?.name === 'explain_value') return output(first.map(([, plan]) => plan as string).join('\n'));

  const { default: stringWidth } = await import('string-width');
  const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));
  const heading = [columns.map(({ name }) => printable(name)), columns.map(({ type }) => printable(type))];
  const sample = [...heading, ...first.map(showRow)];
  const widths = columns.map((_, place) =>
    sample.reduce((widest, row) => Math.max(widest, Math.min(MAX_PADDING, widthOf(row[place] ?? ''))), 0),
  );
  const line = (row: string[]): string => {
    const cells = row.map((text, place) => {
      const padding = ' '.repeat(Math.max(0, (widths[place] ?? 0) - widthOf(text)));
      return columns[place]?.numeric ? padding + text : place < row.length - 1 ? text + padding : text;
    });
    return `${cells.join('  ')}\n`;
  };

  await output([...heading, widths.map((width) => '─'.repeat(width))].map(line).join(''));
  for (let offset = 0; offset < rowCount && !isReaderGone(); offset += limit) {
    await output((offset === 0 ? first : await pageAt(offset)).map(showRow).map(line).join(''));
  }
}

/** The text NULL is quoted, which tells it from a missing value. */
function showRow(row: Cell[]): string[] {
  return row.map((cell) => (cell === null ? 'NULL' : cell === 'NULL' ? '"NULL"' : printable(cell as string)));
}
