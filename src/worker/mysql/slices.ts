import { randomUUID } from 'node:crypto';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteText } from '../../core/sql/quote';
import type { Call } from '../call';
import { queryText, withConnection } from '../duckdb';

export interface EncodedSlice {
  path: string;
  rows: number;
  bytes: number;
}

/** Has DuckDB write each query to a temporary file, one ahead of the reader, so that at most two exist at a time. */
export class SliceFiles implements AsyncIterable<EncodedSlice> {
  private readonly paths: string[] = [];
  private next: Promise<EncodedSlice> | undefined;

  constructor(
    private readonly queries: string[],
    private readonly copyOptions: string,
    private readonly call: Pick<Call, 'database' | 'signal' | 'scans'>,
  ) {
    this.encodeNext();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<EncodedSlice> {
    while (this.next) {
      const slice = await this.next;
      this.encodeNext();
      yield slice;
      await rm(slice.path);
    }
  }

  async dispose(): Promise<void> {
    await this.next?.catch(() => undefined);
    await Promise.all(this.paths.slice(-2).map((path) => rm(path, { force: true })));
  }

  private encodeNext(): void {
    const query = this.queries[this.paths.length];
    this.next = query === undefined ? undefined : this.encode(query);
    this.next?.catch(() => undefined); // The reader gets the error when it comes to this slice.
  }

  private async encode(query: string): Promise<EncodedSlice> {
    const path = join(this.call.database.scratch, `${randomUUID()}.txt`);
    this.paths.push(path);
    const { database, signal, scans } = this.call;
    // One thread keeps the order by itself.
    const copy = `COPY (${query}) TO ${quoteText(path)} (${this.copyOptions}, PRESERVE_ORDER false)`;
    const [[rows] = []] = await withConnection(await database.encoder(), signal, (connection) =>
      scans.measure(connection, () => queryText(connection, copy)),
    );
    return { path, rows: Number(rows), bytes: (await stat(path)).size };
  }
}
