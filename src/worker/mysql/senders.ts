import { createReadStream } from 'node:fs';
import type { ResultSetHeader } from 'mysql2';
import type { MysqlConnection } from '../../core/mysql/connection';
import { PLAIN_LINES } from '../../core/sql/export-sql';
import { Failure } from '../../protocol/failure';
import type { MysqlWrite } from '../../protocol/mysql';
import { formatBytes, formatCount } from '../../protocol/wording';
import type { EncodedSlice } from './slices';

const PACKET_BYTES = 256 * 1024;
const STATEMENT_BYTES = 1024 * 1024;
const NEWLINE = 10;
/** A note that a statement-based binary log may replay differently. It says nothing about the values. */
const UNSAFE_FOR_BINLOG = '1592';

/** One way to get encoded rows into a table. */
export interface Sender {
  slices: string[];
  copyOptions: string;
  send(connection: MysqlConnection, slice: EncodedSlice, onSent: (bytes: number) => void): Promise<void>;
}

export function loadDataSender({ statement, slices }: NonNullable<MysqlWrite['load']>, maxBytes: number): Sender {
  return {
    slices,
    copyOptions: "FORMAT csv, HEADER false, NULLSTR 'NULL'",
    async send(connection, slice, onSent): Promise<void> {
      const file = createReadStream(slice.path, { highWaterMark: Math.min(PACKET_BYTES, maxBytes) });
      try {
        const result = await connection.execute(statement, () =>
          file.on('data', (chunk) => {
            onSent(chunk.length);
          }),
        );
        await refuseWarnings(connection, result);
        checkCount(result.affectedRows, slice.rows);
      } finally {
        file.destroy();
      }
    },
  };
}

export function insertSender({ prefix, suffix, slices, maxBytes, countsRows }: MysqlWrite['insert']): Sender {
  const room = maxBytes - Buffer.byteLength(prefix + suffix);
  return {
    slices,
    copyOptions: PLAIN_LINES,
    async send(connection, slice, onSent): Promise<void> {
      let inserted = 0;
      for await (const lines of batchesOfLines(slice.path, Math.min(STATEMENT_BYTES, room))) {
        if (lines.length > room) {
          throw new Failure(
            `A row takes ${formatBytes(lines.length)} as SQL, more than the server's max_allowed_packet. Raise that, or turn local_infile on.`,
          );
        }
        // Each line starts with the comma that parts it from the one before.
        const result = await connection.execute(prefix + lines.toString('utf8', 1) + suffix);
        await refuseWarnings(connection, result);
        inserted += result.affectedRows;
        onSent(lines.length);
      }
      if (countsRows) checkCount(inserted, slice.rows);
    },
  };
}

/** Whole lines, up to `size` bytes at a time; a longer line comes alone. */
async function* batchesOfLines(path: string, size: number): AsyncGenerator<Buffer> {
  let pending: Buffer = Buffer.alloc(0);
  function* take(atLeast: number): Generator<Buffer> {
    while (pending.length >= atLeast) {
      const end = pending.lastIndexOf(NEWLINE, size - 1) + 1 || pending.indexOf(NEWLINE) + 1;
      if (end === 0) return;
      yield pending.subarray(0, end);
      pending = pending.subarray(end);
    }
  }
  for await (const chunk of createReadStream(path, { highWaterMark: STATEMENT_BYTES })) {
    pending = Buffer.concat([pending, chunk as Buffer]);
    yield* take(size);
  }
  yield* take(1);
}

/** LOAD DATA LOCAL cuts values and skips rows even in strict mode, and only its warnings tell. */
export async function refuseWarnings(connection: MysqlConnection, { warningStatus }: ResultSetHeader): Promise<void> {
  if (warningStatus === 0) return;
  const listed = await connection.rows('SHOW WARNINGS LIMIT 5');
  const harmful = listed.filter(([, code]) => code !== UNSAFE_FOR_BINLOG);
  if (harmful.length === 0 && listed.length === warningStatus) return;
  // The server counts rows from the start of its statement, which would mislead.
  const reasons = new Set(harmful.map(([, , message]) => message?.replace(/ at row \d+$/, '')));
  throw new Failure(
    `MySQL would change or skip data: ${[...reasons].slice(0, 2).join('; ') || `${warningStatus} warnings`}`,
  );
}

export function checkCount(taken: number, sent: number): void {
  if (taken !== sent) throw new Failure(`MySQL took ${formatCount(taken)} rows where ${formatCount(sent)} were due.`);
}
