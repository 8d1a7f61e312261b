import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  DuckDBTypeId,
  type DuckDBConnection,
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
import type { StatementReport } from '../protocol/worker';
import { openDuckDb, queryText } from './duckdb';

const BASE_MEMORY_MB = 256;
/** DuckDB keeps blocks in memory for each column that it appends to. */
const MEMORY_MB_PER_COLUMN = 2;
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
  private memoryMb = BASE_MEMORY_MB;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly scratch: string,
  ) {}

  static async open(scratch: string): Promise<Spool> {
    const instance = await openDuckDb({
      memory_limit: `${BASE_MEMORY_MB}MB`,
      temp_directory: join(scratch, 'results'),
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
    const columns = result
      .columnNames()
      .map((name, place) => ({ name, type: types[place] ?? '', numeric: NUMERIC.test(types[place] ?? '') }));
    const table = `result_${++this.tablesMade}`;
    let chunk = await result.fetchChunk();
    await this.using(timeZone, async (connection) => {
      await this.makeRoom(connection, columns.length);
      await queryText(
        connection,
        `CREATE TABLE ${table} (${types.map((type, place) => `c${place} ${type}`).join(', ')})`,
      );
      this.results.set(id, { table, columns, timeZone });
      const appender = await connection.createAppender(table);
      let rowCount = 0;
      let reportedAt: number | undefined;
      const publish = async (): Promise<void> => {
        appender.flushSync();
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
      try {
        for (; chunk?.rowCount; chunk = await result.fetchChunk()) {
          appender.appendDataChunk(chunk);
          rowCount += chunk.rowCount;
          if (reportedAt === undefined || performance.now() - reportedAt > REPORT_EVERY_MS) await publish();
          throwIfCancelled(signal);
        }
        await publish();
      } finally {
        appender.clear();
        appender.closeSync();
      }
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
    const rows = await this.using(timeZone, (connection) => queryText(connection, sql));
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
    await this.using(timeZone, (connection) => queryText(connection, exportSql(table, columns, format, path)));
    return path;
  }

  async release(id: string): Promise<void> {
    const result = this.results.get(id);
    this.results.delete(id);
    if (result) await this.using('UTC', (connection) => queryText(connection, `DROP TABLE ${result.table}`));
  }

  private find(id: string): Spooled {
    const result = this.results.get(id);
    if (!result) throw new Failure('These rows are no longer kept. Run the statement again.');
    return result;
  }

  private async makeRoom(connection: DuckDBConnection, columnCount: number): Promise<void> {
    const needed = columnCount * MEMORY_MB_PER_COLUMN;
    if (needed > this.memoryMb) await connection.run(`SET memory_limit = '${(this.memoryMb = needed)}MB'`);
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

function typeName(type: DuckDBType): string {
  return type.typeId === DuckDBTypeId.VARCHAR && type.alias === 'JSON' ? 'JSON' : type.toString();
}
