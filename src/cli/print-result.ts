import { open, rm } from 'node:fs/promises';
import { throwIfCancelled } from '../core/cancel';
import type { Result } from '../core/sql/result';
import { Failure } from '../protocol/failure';
import type { Cell } from '../protocol/results';
import { layOutTable } from './table';
import { isReaderGone, output } from './terminal';

export const PRINT_FORMATS = ['table', 'csv', 'jsonl'] as const;
export type PrintFormat = (typeof PRINT_FORMATS)[number];

const CELLS_PER_PAGE = 50_000;

/** Takes what it can of a result away from its cluster, and returns the function that prints it. */
export async function collectResult(
  result: Result,
  rowCount: number,
  format: PrintFormat,
  signal: AbortSignal,
): Promise<() => Promise<void>> {
  if (format === 'table') return collectTable(result, rowCount, signal);
  const path = await result.export(format);
  const file = await open(path).catch(() => {
    throw new Failure('The rows went with their cluster.', { clusterLost: true });
  });
  return async () => {
    for await (const chunk of file.createReadStream({ highWaterMark: 1 << 20 })) {
      if (isReaderGone()) break;
      throwIfCancelled(signal);
      await output(chunk as Buffer);
    }
    await rm(path, { force: true });
  };
}

async function collectTable(result: Result, rowCount: number, signal: AbortSignal): Promise<() => Promise<void>> {
  const { columns } = result;
  const limit = Math.ceil(CELLS_PER_PAGE / columns.length);
  const pageAt = (offset: number): Promise<Cell[][]> => result.page({ offset, limit, clip: false });
  const first = await pageAt(0);
  if (columns[1]?.name === 'explain_value') return () => output(first.map(([, plan]) => plan as string).join('\n'));
  return async () => {
    const heading = [columns.map(({ name }) => name), columns.map(({ type }) => type)];
    const table = await layOutTable(
      heading,
      first.map(showRow),
      columns.map(({ numeric }) => numeric),
    );
    await output(table.heading);
    for (let offset = 0; offset < rowCount && !isReaderGone(); offset += limit) {
      throwIfCancelled(signal);
      await output(table.lines((offset === 0 ? first : await pageAt(offset)).map(showRow)));
    }
  };
}

/** The text NULL is quoted, which tells it from a missing value. */
function showRow(row: Cell[]): string[] {
  return row.map((cell) => (cell === null ? 'NULL' : cell === 'NULL' ? '"NULL"' : (cell as string)));
}
