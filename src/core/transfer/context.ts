import type { ParquetSource } from '../../protocol/source';
import type { TransferPreview } from '../../protocol/transfer-preview';
import { countOf, formatCount, formatDuration } from '../../protocol/wording';
import type { Run } from '../runs/run';
import { Stage, type Attempt } from '../runs/stage';
import type { Field } from './mapping';
import { maxFailures, type Mode, type TransferSpec } from './spec';

/** What every target's part of a transfer starts from. */
export interface Transfer {
  run: Run;
  spec: TransferSpec;
  mode: Mode;
  again: boolean;
  dryRun: boolean;
  source: ParquetSource;
  fields: Field[];
  preview(found: TransferPreview): void;
}

/** A stage of one task. */
export function step<T>(
  { run, spec }: Pick<Transfer, 'run' | 'spec'>,
  name: string,
  title: string,
  work: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  return new Stage(run, name, { title, tasks: [title], maxFailures: maxFailures(spec) }).task(0, work);
}

/** The stage that writes a target which takes all of its rows in one step. */
export function moveStep(
  { run, spec }: Transfer,
  rows: number,
  work: (attempt: Attempt) => Promise<void>,
): Promise<void> {
  const stage = new Stage(run, 'load', {
    title: 'Loading',
    tasks: ['All rows'],
    rows,
    bulk: true,
    maxFailures: maxFailures(spec),
  });
  return stage.task(0, async (attempt) => {
    await work(attempt);
    attempt.progress(rows, 0);
  });
}

export function loadedSummary({ run }: Transfer, rows: number, target: string): string {
  const elapsed = Date.now() - run.state.startedAt;
  const rate = elapsed >= 1000 && rows > 0 ? ` (${formatCount((rows * 1000) / elapsed)} rows/s)` : '';
  return `Loaded ${countOf(rows, 'row')} into ${target} in ${formatDuration(elapsed)}${rate}.`;
}

export function alreadyLoaded({ mode }: Transfer, rows: number, table: string): string {
  if (mode === 'incremental') return `No new files: the source is already loaded into ${table}.`;
  return `The source is already loaded: ${table} has its ${countOf(rows, 'row')}. Use --again to load it once more.`;
}

export function describeSource({ source }: Transfer, rows: number): string {
  return `Source: ${source.location} (${countOf(source.files.length, 'file')}, ${countOf(rows, 'row')} to load)`;
}

export function describeFields<Mapped extends Field>(
  fields: Mapped[],
  typeOf: (field: Mapped) => string | undefined,
): string[] {
  return [
    'Fields:',
    ...fields.map((field) =>
      `  ${field.source.name} ${field.source.type} → ${field.target} ${typeOf(field) ?? ''}`.trimEnd(),
    ),
  ];
}
