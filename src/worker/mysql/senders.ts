import { createReadStream } from 'node:fs';
import type { ResultSetHeader } from 'mysql2';
import type { MysqlConnection } from '../../core/mysql/connection';
import { PLAIN_LINES } from '../../core/sql/export-sql';
import { Failure } from '../../protocol/failure';
import type { MysqlWrite } from '../../protocol/mysql';
import { formatBytes, formatCount } from '../../protocol/wording';
import type { EncodedSlice } from './slices';

const PACKET_BYTES = 256 * 1024;
/** The server parses small statements much faster, and a far one needs large ones to make up for each round trip. */
const STATEMENT_BYTES = { least: 64 * 1024, most: 1024 * 1024, perMillisecondAway: 64 * 1024 };
/** Busy cores alone make a round trip take this long. */
const NEAR_MS = 4;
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
  let size: number | undefined;
  return {
    slices,
    copyOptions: PLAIN_LINES,
    async send(connection, slice, onSent): Promise<void> {
      let inserted = 0;
      size ??= slice.bytes > STATEMENT_BYTES.least ? await statementBytes(connection) : undefined;
      for await (const lines of batchesOfLines(slice.path, Math.min(size ?? STATEMENT_BYTES.least, room))) {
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

async function statementBytes(connection: MysqlConnection): Promise<number> {
  let roundTrip = Infinity;
  for (let ping = 0; ping < 3; ping++) {
    const start = performance.now();
    await connection.value('SELECT 1');
    roundTrip = Math.min(roundTrip, performance.now() - start);
  }
  const { least, most, perMillisecondAway } = STATEMENT_BYTES;
  return Math.min(most, Math.max(least, Math.floor((roundTrip - NEAR_MS) * perMillisecondAway)));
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
  for await (const chunk of createReadStream(path, { highWaterMark: STATEMENT_BYTES.most })) {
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
