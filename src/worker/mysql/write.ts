import { stat } from 'node:fs/promises';
import { MysqlConnection } from '../../core/mysql/connection';
import { ERRNO, errnoOf } from '../../core/mysql/errors';
import { TAKEN_OVER } from '../../core/transfer/mysql/ledger';
import { Failure } from '../../protocol/failure';
import type { Merge, MysqlWrite, WriteReport } from '../../protocol/mysql';
import type { Call } from '../call';
import { checkCount, insertSender, loadDataSender, refuseWarnings, type Sender } from './senders';
import { SliceFiles } from './slices';

/** LOAD DATA LOCAL is off or unknown, in MySQL, MariaDB and their proxies. */
const LOAD_FORBIDDEN = new Set([1148, 1235, 3948, 4166]);
const REPORT_EVERY_MS = 250;

/** Writes one partition in one transaction. */
export async function writeMysql(write: MysqlWrite, call: Call<WriteReport>): Promise<undefined> {
  try {
    await writeWith(
      write.load ? loadDataSender(write.load, write.insert.maxBytes) : insertSender(write.insert),
      write,
      call,
    );
  } catch (error) {
    if (!write.load || !LOAD_FORBIDDEN.has(errnoOf(error) ?? 0)) throw error;
    await writeWith(insertSender(write.insert), write, call);
  }
}

async function writeWith(sender: Sender, write: MysqlWrite, call: Call<WriteReport>): Promise<void> {
  const slices = new SliceFiles(sender.slices, sender.copyOptions, call);
  let connection: MysqlConnection | undefined;
  try {
    connection = await MysqlConnection.open(write.address, call.signal);
    for (const statement of [...write.setup, 'START TRANSACTION']) await connection.execute(statement);
    if (write.claim && !(await claim(connection, write.claim))) return;
    await call.report({ type: 'sending' });
    const rows = await sendAll(connection, sender, slices, call).finally(() => checkUnchanged(write.files));
    checkCount(rows, write.rows);
    if (write.merge) await merge(connection, write.merge);
    await call.report({ type: 'committing' });
    await connection.execute('COMMIT');
  } finally {
    connection?.close();
    await slices.dispose();
  }
}

/** False if an earlier try has committed this partition, and only its reply was lost. */
async function claim(connection: MysqlConnection, statement: string): Promise<boolean> {
  try {
    if ((await connection.execute(statement)).affectedRows === 1) return true;
  } catch (error) {
    if (errnoOf(error) === ERRNO.duplicateKey) return false;
    throw error;
  }
  throw new Failure(TAKEN_OVER);
}

async function merge(connection: MysqlConnection, { findNew, update, insert, refusal }: Merge): Promise<void> {
  const [newKey] = await connection.rows(findNew);
  if (newKey && !insert) throw new Failure(`The key (${newKey.join(', ')}) ${refusal}`);
  await refuseWarnings(connection, await connection.execute(update));
  if (newKey && insert) await refuseWarnings(connection, await connection.execute(insert));
}

async function sendAll(
  connection: MysqlConnection,
  sender: Sender,
  slices: SliceFiles,
  call: Call<WriteReport>,
): Promise<number> {
  let [rows, bytes, reportedAt] = [0, 0, performance.now()];
  for await (const slice of slices) {
    const bytesBefore = bytes;
    const onSent = (count: number): void => {
      bytes += count;
      if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
      reportedAt = performance.now();
      void call.report({
        type: 'progress',
        rows: rows + Math.floor((slice.rows * (bytes - bytesBefore)) / slice.bytes),
        bytes,
      });
    };
    if (slice.rows > 0) await sender.send(connection, slice, onSent);
    rows += slice.rows;
  }
  void call.report({ type: 'progress', rows, bytes });
  return rows;
}

/** The values were checked in the files as they were. */
async function checkUnchanged(files: MysqlWrite['files']): Promise<void> {
  for (const { path, modified } of files) {
    const now = await stat(path).catch(() => undefined);
    if (now?.mtimeMs !== modified) throw new Failure(`${path} was ${now ? 'changed' : 'removed'} during the transfer.`);
  }
}
