import { DuckDBInstance } from '@duckdb/node-api';
import path from 'node:path';
import { quoteText } from '../src/core/sql/quote';

export const TABLE = `CREATE TABLE orders (
  id BIGINT PRIMARY KEY, customer INT, price FLOAT, ratio DOUBLE, sku VARCHAR(64), note VARCHAR(255),
  day DATE, amount DECIMAL(12,2), created DATETIME(6)) CHARACTER SET utf8mb4`;

/** Equal only if every contender has loaded the same values. */
export const CHECKSUM = `SELECT COUNT(*), SUM(CRC32(CONCAT_WS('|', id, customer, price, ratio, sku, note, day, amount, created))) FROM orders`;

export interface Dataset {
  parquet: string;
  /** The same rows as text for LOAD DATA, a file for each connection. */
  texts: string[];
}

/** Nine mixed columns of values that look random, and are the same each time. */
export async function writeDataset(folder: string, rows: number, connections: number): Promise<Dataset> {
  const select = `SELECT i AS id, (hash(i) % 1000000)::INT AS customer, ((hash(i, 1) % 40000) / 4)::FLOAT AS price,
    (hash(i, 2) % 1000000007) / 1000000007 AS ratio, md5(i::TEXT)[:24] AS sku,
    CASE WHEN i % 10 > 0 THEN ['express', 'gift wrap', 'Zoë, 2nd floor', '易碎'][i % 4 + 1] || ' #' || hash(i, 3) % 100000 END AS note,
    DATE '2015-01-01' + (hash(i, 4) % 3650)::INT AS day, ((hash(i, 5) % 100000000) / 100)::DECIMAL(12,2) AS amount,
    make_timestamp(1600000000000000 + (hash(i, 6) % 100000000000000)::BIGINT) AS created
    FROM range(${rows}) t(i)`;
  const parquet = path.join(folder, 'orders.parquet');
  const texts = Array.from({ length: connections }, (_, part) => path.join(folder, `orders-${part}.tsv`));
  const database = await DuckDBInstance.create();
  const connection = await database.connect();
  await connection.run(`COPY (${select}) TO ${quoteText(parquet)}`);
  for (const [part, file] of texts.entries()) {
    const share = `FROM ${quoteText(parquet)} WHERE id * ${connections} // ${rows} = ${part}`;
    await connection.run(
      String.raw`COPY (${share}) TO ${quoteText(file)} (FORMAT csv, HEADER false, DELIMITER e'\t', QUOTE '', NULLSTR '\N')`,
    );
  }
  connection.closeSync();
  database.closeSync();
  return { parquet, texts };
}
