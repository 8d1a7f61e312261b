import { detailsOf, Failure, messageOf } from '../../../protocol/failure';
import type { Piece } from '../../../protocol/source';
import { Stage } from '../../runs/stage';
import { countRows, fileOf, groupedByLayout, scanSql } from '../../sources/parquet-scan';
import type { Transfer } from '../context';
import { describePieces } from '../partitions';
import { LOSSES, maxFailures, type Loss } from '../spec';
import { ANY_TEXT } from './created-types';
import type { PlannedField } from './design';
import { isMisfit } from './fit/conversion';
import { needsWidth } from './widths';

export interface CheckedPartition {
  pieces: Piece[];
  /** The rows with a value that does not fit. */
  misfits: number;
}

export interface Findings {
  partitions: CheckedPartition[];
  /** By target column. */
  longest: Map<string, number>;
  losses: { target: string; loss: Loss; count: number }[];
}

/** Reads every mapped value once, before anything is written. That also finds a damaged file. */
export async function checkValues(
  transfer: Transfer,
  fields: PlannedField[],
  partitions: Piece[][],
): Promise<Findings> {
  const { run, source, spec } = transfer;
  const misfit = isMisfit(fields);
  const measured = fields.filter(needsWidth);
  // A value that is cut for two reasons counts once.
  const losses = fields.flatMap((field) =>
    LOSSES.flatMap((loss) => {
      const reasons = field.losses.filter((allowed) => allowed.loss === loss).map(({ when }) => `(${when})`);
      return reasons.length > 0 ? [{ target: field.target, loss, when: `(${reasons.join(' OR ')})` }] : [];
    }),
  );
  const figures = [
    `count_if(${misfit})`,
    ...measured.map(({ value, column }) => `max(${column.type === ANY_TEXT ? 'length' : 'octet_length'}(${value}))`),
    ...losses.map(({ when }) => `count_if(${when} AND NOT ${misfit})`),
    // The optimiser answers what it can from the footers, and would leave these columns unread.
    ...fields.map(({ sql, source }) => (source.type === 'VARCHAR' ? `sum(strlen(${sql}))` : `bit_xor(hash(${sql}))`)),
  ];

  const tasks = partitions.map((pieces) => describePieces(source, pieces));
  const stage = new Stage(run, 'check', {
    title: 'Checking values',
    tasks,
    rows: countRows(partitions.flat()),
    bulk: true,
    maxFailures: maxFailures(spec),
  });
  const answers = await stage.all(partitions, async (pieces, attempt) => {
    const measure = (part: Piece[]): Promise<(string | null)[][]> =>
      attempt.perform('query', {
        sql: `SELECT ${figures.join(', ')} FROM ${scanSql(source, groupedByLayout(source, part))}`,
      });
    const [row = []] = await measure(pieces).catch((error: unknown) => nameTheFile(error, transfer, pieces, measure));
    attempt.progress(countRows(pieces), 0);
    return row.map(Number);
  });
  const column = (place: number): number[] => answers.map((answer) => answer[place] ?? 0);
  return {
    partitions: partitions.map((pieces, place) => ({ pieces, misfits: answers[place]?.[0] ?? 0 })),
    longest: new Map(
      measured.map(({ target }, place) => [target, column(1 + place).reduce((a, b) => Math.max(a, b), 0)]),
    ),
    losses: losses
      .map(({ target, loss }, place) => ({
        target,
        loss,
        count: column(1 + measured.length + place).reduce((a, b) => a + b, 0),
      }))
      .filter(({ count }) => count > 0),
  };
}

async function nameTheFile(
  error: unknown,
  { source }: Transfer,
  pieces: Piece[],
  read: (pieces: Piece[]) => Promise<unknown>,
): Promise<never> {
  for (const piece of pieces) {
    if (detailsOf(error).cancelled ?? detailsOf(error).clusterLost) break;
    await read([piece]).catch((cause: unknown) => {
      throw new Failure(
        `Can't read ${fileOf(source, piece).path}, so nothing was written: ${messageOf(cause)}`,
        detailsOf(cause),
      );
    });
  }
  throw error;
}
