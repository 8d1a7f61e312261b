import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MysqlConnection } from '../../core/mysql/connection';
import { literalPath } from '../../core/sources/locations';
import { quoteText } from '../../core/sql/quote';
import type { MysqlReadBack } from '../../protocol/mysql';
import type { TextRow } from '../../protocol/worker';
import type { Call } from '../call';
import { queryText, withConnection } from '../duckdb';

const BATCH_CHARACTERS = 16 * 1024 * 1024;
/** DuckDB sizes its buffers by the longest line that it must expect. */
const USUAL_LINE_BYTES = 2 * 1024 * 1024;
const MAX_BYTES_PER_CODE_UNIT = 3;

/** Takes the table in batches, and keeps only a digest of each row. */
export function readBackMysql(
  { address, select, width, digest, answer }: MysqlReadBack,
  { database, signal }: Call,
): Promise<TextRow[]> {
  const path = join(database.scratch, `${randomUUID()}.csv`);
  const columns = Array.from({ length: width }, (_, place) => `'t${place}': 'VARCHAR'`).join(', ');
  return withConnection(database.instance, signal, async (duckdb) => {
    await queryText(duckdb, 'CREATE TEMP TABLE target_rows (digest UBIGINT)');
    let batch = '';
    let maxLineBytes = USUAL_LINE_BYTES;
    let digesting = Promise.resolve();
    const digestBatch = async (lines: string): Promise<void> => {
      await writeFile(path, lines);
      const options = `auto_detect = false, header = false, allow_quoted_nulls = false, hive_partitioning = false, new_line = '\\n',
        parallel = false, max_line_size = ${maxLineBytes}, columns = {${columns}}`;
      await queryText(
        duckdb,
        `INSERT INTO target_rows SELECT ${digest} FROM read_csv(${quoteText(literalPath(path))}, ${options})`,
      );
    };
    const flush = (): Promise<void> => {
      const lines = batch;
      batch = '';
      return (digesting = digesting.then(() => digestBatch(lines)));
    };
    const mysql = await MysqlConnection.open(address, signal);
    try {
      await mysql.each(select, ([text]) => {
        const line = `${text ?? ''}\n`;
        maxLineBytes = Math.max(maxLineBytes, line.length * MAX_BYTES_PER_CODE_UNIT);
        return (batch += line).length > BATCH_CHARACTERS ? flush() : undefined;
      });
      await flush();
    } finally {
      mysql.close();
      await digesting.catch(() => undefined);
      await rm(path, { force: true });
    }
    return queryText(duckdb, answer);
  });
}
