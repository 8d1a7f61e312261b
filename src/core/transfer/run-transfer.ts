import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Failure } from '../../protocol/failure';
import type { TransferPreview } from '../../protocol/transfer-preview';
import type { Run } from '../runs/run';
import { absolutePath, splitGlob } from '../sources/locations';
import { countRows, wholeFiles } from '../sources/parquet-scan';
import type { Workbench } from '../workbench';
import { step, type Transfer } from './context';
import { transferToFiles } from './local/files';
import { transferToWarehouse } from './local/warehouse';
import { mapFields } from './mapping';
import type { TransferSpec } from './spec';
import { looksLikeUrl, resolveTarget, withoutPassword, type TargetLookup } from './target';

/** A transfer as a run's log keeps it, for starting it again. */
export interface TransferOrder {
  spec: TransferSpec;
  /** Where the spec's relative paths start. */
  folder: string;
  engine?: string;
  again?: boolean;
  dryRun?: boolean;
}

export interface TransferRequest extends TransferOrder, Pick<TargetLookup, 'credentials' | 'urlOf'> {
  onPreview?: (preview: TransferPreview) => void;
  /** False keeps it out of the history. */
  isRecorded?: boolean;
}

/** The one write path. A completed run's message is its summary, or the plan of a dry run. */
export function runTransfer(workbench: Workbench, request: TransferRequest): Run {
  const { spec, folder, engine, again = false, dryRun = false, isRecorded } = request;
  const order: TransferOrder = { spec: withoutPassword(spec), folder, engine, again, dryRun };
  const title = `${dryRun ? 'Dry run: ' : ''}${basename(order.spec.from)} → ${spec.table ?? basename(order.spec.to)}`;
  let found: TransferPreview = {};
  const preview = (more: TransferPreview): void => request.onPreview?.((found = { ...found, ...more }));

  return workbench.startRun({ kind: 'transfer', title, request: order, isRecorded }, engine, async (run) => {
    const target = await resolveTarget(spec, { ...request, root: workbench.root });
    const location = sourceLocation(spec.from, folder);
    const reading = step({ run, spec }, 'source', 'Reading the source', (attempt) =>
      attempt.perform('describeSource', { location }),
    );
    // mysql2 loads while the engine starts.
    const [source, mysql] = await Promise.all([
      reading,
      target.kind === 'mysql' ? import('./mysql/transfer') : undefined,
    ]);
    preview({ source: { columns: source.columns, files: source.files.length, rows: countRows(wholeFiles(source)) } });
    const fields = mapFields(source.columns, spec.map);
    const transfer: Transfer = { run, spec, mode: spec.mode ?? 'append', again, dryRun, source, fields, preview };
    if (target.kind === 'mysql' && mysql) return mysql.transferToMysql(transfer, target.address, target.table);
    if (spec.allow ?? spec.maxRejected) throw new Failure('allow and maxRejected are for MySQL targets.');
    return target.kind === 'files' ? transferToFiles(transfer, target) : transferToWarehouse(transfer, target.table);
  });
}

/** The ledger knows files by path, so a link to a source must not look like another source. */
function sourceLocation(from: string, folder: string): string {
  if (looksLikeUrl(from)) throw new Failure('A source is a local file, folder or glob, not a URL.');
  const { base, pattern = '' } = splitGlob(absolutePath(from, folder));
  return join(existsSync(base) ? realpathSync(base) : base, pattern);
}
