import type { Workbench } from '../../core/workbench';
import { absolutePath } from '../../core/sources/locations';
import { countRows, wholeFiles } from '../../core/sources/parquet-scan';
import { runTransfer } from '../../core/transfer/run-transfer';
import type { TransferSpec } from '../../core/transfer/spec';
import { Failure } from '../../protocol/failure';
import type { MysqlAddress } from '../../protocol/mysql';
import type { TransferPreview } from '../../protocol/transfer-preview';
import { describeProgress } from '../../protocol/wording';
import type { Passwords } from '../connections/passwords';

const PROGRESS_MS = 500;

export interface CheckOutcome {
  passed: boolean;
  /** The plan, or the refusal. */
  message: string;
  /** The server's login, if the target is one. */
  login?: { address: MysqlAddress; connection?: string };
  /** Why a password would help. */
  password?: 'unknown' | 'refused';
}

export interface CheckRequest {
  folder: string;
  signal: AbortSignal;
  onPreview: (preview: TransferPreview) => void;
  onProgress: (text: string) => void;
}

/** A dry run that asks the user nothing, and leaves nothing in the history. */
export async function checkQuietly(
  workbench: Workbench,
  passwords: Passwords,
  spec: TransferSpec,
  { folder, signal, onPreview, onProgress }: CheckRequest,
): Promise<CheckOutcome> {
  const found: Pick<CheckOutcome, 'login' | 'password'> = {};
  const credentials = async (address: MysqlAddress, connection?: string): Promise<MysqlAddress> => {
    found.login = { address, connection };
    const known = await passwords.recall(address);
    if (known) return known;
    found.password = 'unknown';
    throw new Failure(`To compare with ${connection ?? address.host}, Lakedeck needs its password.`);
  };
  const run = runTransfer(workbench, { spec, folder, dryRun: true, isRecorded: false, credentials, onPreview });
  signal.addEventListener('abort', () => run.cancel());
  const timer = setInterval(() => onProgress(describeProgress(run.state, Date.now())), PROGRESS_MS);
  const { status, message, details } = await run.done;
  clearInterval(timer);
  if (details.badLogin && found.login?.address.password === undefined) found.password = 'refused';
  return { ...found, passed: status === 'completed', message };
}

/** For a transfer that a dry run refuses before it gets to the source. */
export async function previewSource(
  workbench: Workbench,
  from: string,
  { folder, signal }: CheckRequest,
): Promise<TransferPreview> {
  const source = await workbench
    .engine()
    .schedule({ run: '', label: `Reading ${from}` }, signal, ({ perform }) =>
      perform('describeSource', { location: absolutePath(from, folder) }),
    );
  return { source: { columns: source.columns, files: source.files.length, rows: countRows(wholeFiles(source)) } };
}
