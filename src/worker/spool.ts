import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  DuckDBTypeId,
  type DuckDBConnection,
  type DuckDBDataChunk,
  type DuckDBInstance,
  type DuckDBResult,
  type DuckDBType,
} from '@duckdb/node-api';
import { throwIfCancelled } from '../core/cancel';
import { exportSql, floatText } from '../core/sql/export-sql';
import { quoteText } from '../core/sql/quote';
import { Failure } from '../protocol/failure';
import {
  FIRST_ROW_COUNT,
  GRID_CELL_LENGTH,
  type Cell,
  type ExportFormat,
  type PageRequest,
  type ResultColumn,
} from '../protocol/results';
import type { StatementReport, TextRow } from '../protocol/worker';
import { inTransaction, openDuckDb, queryText } from './duckdb';
import { BASE_MEMORY_MB, SpoolMemory } from './spool-memory';

/** One of DuckDB's row groups. */
const BATCH_ROWS = 122_880;
const REPORT_EVERY_MS = 200;
const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|BIGNUM|DECIMAL\(\d+, ?\d+\))$/;

interface Spooled {
  table: string;
  columns: ResultColumn[];
  /** Instants show in the zone that the statement's session has when the rows are read. */
  timeZone: string;
}

/**
 * Statements' rows, kept for paging and export. They live in a DuckDB of their own, whose small memory limit
 * sends all but the newest to disk, so a result neither competes with queries nor holds the warehouse.
 */
export class Spool {
  private readonly results = new Map<string, Spooled>();
  private tablesMade = 0;
  private readonly memory = new SpoolMemory();

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly scratch: string,
  ) {}

  static async open(scratch: string, threads: number | undefined): Promise<Spool> {
    const instance = await openDuckDb({
      memory_limit: `${BASE_MEMORY_MB}MB`,
      temp_directory: join(scratch, 'results'),
      ...(threads && { threads: String(threads) }),
    });
    return new Spool(instance, scratch);
  }

  /** Copies a streamed result in, chunk by chunk, and reports as rows become ready to page. */
  async fill(
    id: string,
    result: DuckDBResult,
    timeZone: string,
    signal: AbortSignal,
    report: (report: StatementReport) => void,
  ): Promise<void> {
    const types = result.columnTypes().map(typeName);
    const columns = result.columnNames().map((name, place) => ({
      name,
      type: types[place]?.replace(/^"NULL"/, 'NULL') ?? '',
      numeric: NUMERIC.test(types[place] ?? ''),
    }));
    const table = `result_${++this.tablesMade}`;
    let chunk = await result.fetchChunk();
    await this.using(timeZone, async (connection) => {
      await this.memory.makeRoomFor(connection, columns.length);
      await queryText(
        connection,
        `CREATE TABLE ${table} (${types.map((type, place) => `c${place} ${type}`).join(', ')})`,
      );
      this.results.set(id, { table, columns, timeZone });
      let [rowCount, batchRows] = [0, 0];
      let batch: DuckDBDataChunk[] = [];
      let reportedAt: number | undefined;
      const store = async (): Promise<void> => {
        await this.memory.growingFor(connection, () => append(connection, table, batch));
        [rowCount, batchRows, batch] = [rowCount + batchRows, 0, []];
      };
      const publish = async (): Promise<void> => {
        await store();
        if (reportedAt !== undefined) report({ type: 'row-count', rowCount });
        else
          report({
            type: 'first-rows',
            columns,
            rowCount,
            rows: await this.page(id, { offset: 0, limit: FIRST_ROW_COUNT, clip: true }),
          });
        reportedAt = performance.now();
      };
      for (; chunk?.rowCount; chunk = await result.fetchChunk()) {
        batch.push(chunk);
        batchRows += chunk.rowCount;
        if (reportedAt === undefined || performance.now() - reportedAt > REPORT_EVERY_MS) await publish();
        else if (batchRows >= BATCH_ROWS) await store();
        throwIfCancelled(signal);
      }
      await publish();
    });
  }

  async page(id: string, { offset, limit, columns: wanted, clip }: PageRequest): Promise<Cell[][]> {
    const { table, columns, timeZone } = this.find(id);
    const places = wanted ?? columns.map((_, place) => place);
    if (![offset, limit, ...places].every(Number.isSafeInteger))
      throw new Failure('A page is asked for in whole numbers.');
    const texts = places.map((place) => floatText(`c${place}`, columns[place]?.type ?? ''));
    const fields = clip ? texts.flatMap((text) => [`left(${text}, ${GRID_CELL_LENGTH})`, `length(${text})`]) : texts;
    const sql = `SELECT ${fields.join(', ')} FROM ${table} WHERE rowid >= ${offset} AND rowid < ${offset + limit}`;
    const rows = await this.read(timeZone, sql);
    if (!clip) return rows;
    return rows.map((row) =>
      places.map((_, place) => {
        const [start = null, length] = [row[2 * place], Number(row[2 * place + 1])];
        return start !== null && length > GRID_CELL_LENGTH ? { start, length } : start;
      }),
    );
  }

  async export(id: string, format: ExportFormat): Promise<string> {
    const { table, columns, timeZone } = this.find(id);
    const path = join(this.scratch, `${randomUUID()}.${format}`);
    await this.read(timeZone, exportSql(table, columns, format, path));
    return path;
  }

  async release(id: string): Promise<void> {
    const result = this.results.get(id);
    this.results.delete(id);
    if (!result) return;
    await this.using('UTC', async (connection) => {
      await queryText(connection, `DROP TABLE ${result.table}`);
      if (this.results.size === 0) await this.memory.reset(connection);
    });
  }

  private find(id: string): Spooled {
    const result = this.results.get(id);
    if (!result) throw new Failure('These rows are no longer kept. Run the statement again.');
    return result;
  }

  private read(timeZone: string, sql: string): Promise<TextRow[]> {
    return this.using(timeZone, (connection) => this.memory.growingFor(connection, () => queryText(connection, sql)));
  }

  private async using<T>(timeZone: string, work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const connection = await this.instance.connect();
    try {
      await connection.run(`SET TimeZone = ${quoteText(timeZone)}`);
      return await work(connection);
    } finally {
      connection.closeSync();
    }
  }
}

async function append(connection: DuckDBConnection, table: string, chunks: DuckDBDataChunk[]): Promise<void> {
  const appender = await connection.createAppender(table);
  try {
    await inTransaction(connection, 'BEGIN', () => {
      for (const chunk of chunks) appender.appendDataChunk(chunk);
      appender.flushSync();
    });
  } finally {
    appender.clear();
    appender.closeSync();
  }
}

function typeName(type: DuckDBType): string {
  return type.typeId === DuckDBTypeId.VARCHAR && type.alias === 'JSON' ? 'JSON' : type.toString();
}
