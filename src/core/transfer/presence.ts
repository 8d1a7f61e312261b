import { Failure } from '../../protocol/failure';
import type { TextRow } from '../../protocol/worker';
import { countOf, formatCount } from '../../protocol/wording';

/** How much of a source a target holds. */
export interface Presence {
  rows: number;
  /** A row that the source has twice counts twice only if the target has it twice. */
  present: number;
  sourceChecksum: string;
  /** Of the target's rows that match. */
  targetChecksum: string;
}

/** Both queries have a column `digest`: a hash of each row's values. */
export function presenceSql(sourceRows: string, targetRows: string): string {
  const counted = (rows: string): string => `(SELECT digest, count(*) AS n FROM (${rows}) GROUP BY digest)`;
  const matched = 'least(s.n, coalesce(t.n, 0))';
  const checksum = (count: string): string =>
    `printf('%016x', (coalesce(sum(digest::HUGEINT * ${count}), 0) % 18446744073709551616)::UBIGINT)`;
  return `SELECT sum(s.n), sum(${matched}), ${checksum('s.n')}, ${checksum(matched)}
    FROM ${counted(sourceRows)} s LEFT JOIN ${counted(targetRows)} t USING (digest)`;
}

export function readPresence(answer: TextRow[]): Presence {
  const [rows, present, sourceChecksum, targetChecksum] = answer[0] ?? [];
  return {
    rows: Number(rows),
    present: Number(present),
    sourceChecksum: sourceChecksum ?? '',
    targetChecksum: targetChecksum ?? '',
  };
}

/** The summary's sentence for --verify, or its failure. `excused` rows were rejected earlier, and may be missing. */
export function verdict(
  { rows, present, sourceChecksum, targetChecksum }: Presence,
  target: string,
  excused = 0,
): string {
  if (present === rows)
    return `Verified: ${countOf(rows, 'row')} read back, with the source's checksum ${sourceChecksum}.`;
  if (rows - present <= excused)
    return `Verified: ${countOf(present, 'row')} read back. The source has ${formatCount(rows - present)} more, which an earlier run's rejected rows account for.`;
  throw new Failure(
    `Verification failed: ${formatCount(rows - present)} of the source's ${countOf(rows, 'row')} are not in ${target} with the same values ` +
      `(checksum ${targetChecksum}, and ${sourceChecksum} in the source). A trigger or another writer may have changed them.`,
  );
}
