import { detailsOf, Failure, mayRecover, messageOf } from '../../../protocol/failure';
import type { WriteReport } from '../../../protocol/mysql';
import { countOf, formatCount } from '../../../protocol/wording';
import { Stage, type Attempt } from '../../runs/stage';
import { countRows } from '../../sources/parquet-scan';
import type { Transfer } from '../context';
import { commitRecord } from '../coverage';
import { describePieces } from '../partitions';
import { maxFailures } from '../spec';
import type { CheckedPartition } from './checks';
import type { Design } from './design';
import { encodeWrite, type WritePlan } from './encoding';
import type { Failover } from './failover';
import { locateDuplicate } from './key-checks';
import type { Ledger } from './ledger';

const LISTED_PARTITIONS = 10;

interface Partition extends CheckedPartition {
  label: string;
  rows: number;
  /** `unsure`: a write failed after a point from which the server may have kept some of it. */
  outcome: 'missing' | 'unsure' | 'loaded';
}

/** Writes each partition in one transaction, and returns the rows written. A failure says what is and is not loaded. */
export async function loadPartitions(
  transfer: Transfer,
  plan: WritePlan,
  ledger: Ledger | undefined,
  checked: CheckedPartition[],
  failover: Failover,
): Promise<number> {
  const { run, source, spec } = transfer;
  const partitions = checked.map((partition): Partition => {
    return {
      ...partition,
      label: describePieces(source, partition.pieces),
      rows: countRows(partition.pieces) - partition.misfits,
      outcome: 'missing',
    };
  });
  const rows = sumRows(partitions);
  const stage = new Stage(run, 'load', {
    title: 'Loading',
    tasks: partitions.map(({ label }) => label),
    rows,
    bulk: true,
    maxFailures: maxFailures(spec),
  });
  try {
    await stage.all(partitions, (partition, attempt, place) => {
      const claim = ledger?.claimSql(place, commitRecord(source, partition.pieces, partition.misfits));
      return attempt.retrying(() => writePartition(attempt, plan, partition, claim, failover));
    });
    return rows;
  } catch (error) {
    // What a staging table has is of no concern to the user.
    if (plan.into !== plan.design.name) throw error;
    throw new Failure(
      `${messageOf(error)}\n${describeOutcome(plan, partitions, ledger !== undefined)}`,
      detailsOf(error),
    );
  }
}

/** LOAD DATA stores a cut value, or half a line, before it tells, so it needs a table that can roll back. */
export function usesLoadData({ takesLoadData, transactional }: Design, overwrites: boolean): boolean {
  return takesLoadData && transactional && !overwrites;
}

async function writePartition(
  attempt: Attempt,
  plan: WritePlan,
  partition: Partition,
  claim: string | undefined,
  failover: Failover,
): Promise<void> {
  const { design } = plan;
  // With no ledger to tell whether the last try landed, only a key makes writing the same rows again harmless.
  const overwrite = partition.outcome === 'unsure' && !claim ? design.rowKey : plan.overwrite;
  let bytes = 0;
  const onReport = (report: WriteReport): void => {
    if (report.type === 'progress') attempt.progress(report.rows, (bytes = report.bytes));
    else if (report.type === 'committing' || !design.transactional) partition.outcome = 'unsure';
  };
  try {
    const write = encodeWrite({ ...plan, overwrite }, partition);
    const load = usesLoadData(design, overwrite !== undefined) ? write.load : undefined;
    await attempt.perform('writeMysql', { ...write, load, claim }, onReport);
  } catch (cause) {
    const error = failover.judge(cause);
    if (detailsOf(error).cancelled) throw error;
    if (mayRecover(error)) {
      if (partition.outcome !== 'unsure' || claim || design.rowKey) throw error;
      throw new Failure(
        `${messageOf(error)}\nThe write is not tried again, because the table has no key and no ledger, and rows could double.`,
      );
    }
    throw new Failure(await explainRefusal(attempt, plan, partition, error));
  }
  partition.outcome = 'loaded';
  failover.noteWrite();
  attempt.progress(partition.rows, bytes);
}

async function explainRefusal(
  attempt: Attempt,
  { source, design }: WritePlan,
  { pieces, label }: Partition,
  error: unknown,
): Promise<string> {
  const message = messageOf(error);
  const duplicate = await locateDuplicate(attempt, source, design, pieces, error);
  if (duplicate)
    return `Duplicate key: ${design.name} already has the key ${duplicate}. Use --mode upsert to update such rows. (${message})`;
  if (message.includes('Subquery returns more than 1 row')) {
    return `A row in ${label} would duplicate a different row of ${design.name} in another unique key, so it can't be upserted.`;
  }
  return `${message} (in ${label})`;
}

function sumRows(partitions: Partition[]): number {
  return partitions.reduce((sum, { rows }) => sum + rows, 0);
}

function describeOutcome({ design }: WritePlan, partitions: Partition[], hasLedger: boolean): string {
  const having = (outcome: Partition['outcome']): Partition[] =>
    partitions.filter((partition) => partition.outcome === outcome);
  if (having('missing').length === partitions.length) return 'No row was written.';
  const list = (heading: string, listed: Partition[]): string[] => {
    const more =
      listed.length > LISTED_PARTITIONS
        ? [`- and ${countOf(listed.length - LISTED_PARTITIONS, 'more partition')}`]
        : [];
    return listed.length > 0
      ? [heading, ...listed.slice(0, LISTED_PARTITIONS).map(({ label }) => `- ${label}`), ...more]
      : [];
  };
  return [
    `${formatCount(sumRows(having('loaded')))} of ${countOf(sumRows(partitions), 'row')} are loaded into ${design.name}.`,
    ...list('Missing:', having('missing')),
    ...list(
      design.transactional
        ? 'Uncertain, either loaded whole or missing:'
        : 'Uncertain, since the table can’t roll back:',
      having('unsure'),
    ),
    hasLedger || design.rowKey
      ? 'The same transfer again loads only what is missing.'
      : 'Check the table before loading these rows again.',
  ].join('\n');
}
