import assert from 'node:assert/strict';
import path from 'node:path';
import type { TransferSpec } from '../../src/core/transfer/spec';
import type { SharedServer, TestDatabase } from '../support/mysql';
import { useWorkbench } from '../support/workbench';

export const WRITE_PATHS = { 'LOAD DATA': { local_infile: 1 }, INSERT: { local_infile: 0 } };

export const hexOf = (value: string | Uint8Array): string => Buffer.from(value).toString('hex').toUpperCase();

/** Any text in DuckDB's SQL, without the product's quoting. */
export const textSql = (text: string): string => `decode(unhex('${hexOf(text)}'))`;

export function assertMentions(message: string, ...parts: (string | RegExp)[]): void {
  for (const part of parts)
    assert.ok(typeof part === 'string' ? message.includes(part) : part.test(message), `No ${part} in: ${message}`);
}

/** Writes Parquet files, and transfers them into the table `t` of a database that the enclosing suite has to itself. */
export function useValueRig(server: SharedServer) {
  const workbench = useWorkbench();
  let database: TestDatabase;
  let files = 0;
  before(async () => (database = await server.freshDatabase()));

  const transfer = (from: string, spec: Partial<TransferSpec> = {}) =>
    workbench.transfer({ from, to: database.url, table: 't', ...spec });
  const query = (sql: string) => database.query(`SET NAMES utf8mb4, sql_mode = ''; ${sql}`);

  return {
    workbench,
    transfer,
    query,
    /** The first column of a query's rows. */
    values: async (sql: string) => (await query(sql)).map(([value]) => value),

    async parquet(select: string, options = ''): Promise<string> {
      const file = path.join(workbench.root, `source-${++files}.parquet`);
      await workbench.sql(`COPY (${select}) TO '${file}' (FORMAT parquet${options})`);
      return file;
    },

    /** Makes `t` anew with these columns, or leaves none. */
    async table(columns?: string): Promise<void> {
      await query(`DROP TABLE IF EXISTS t; ${columns ? `CREATE TABLE t (${columns}) CHARACTER SET utf8mb4` : 'DO 0'}`);
    },

    /** Gives the summary of a transfer that must complete and verify. */
    async load(from: string, spec: Partial<TransferSpec> = {}): Promise<string> {
      const { status, message } = await transfer(from, { verify: true, ...spec });
      assert.equal(status, 'completed', message);
      return message;
    },

    /** Gives the message of a transfer that must fail and leave `t` as it was. */
    async refusal(from: string, spec: Partial<TransferSpec> = {}): Promise<string> {
      const state = async () => [await query("SHOW TABLES LIKE 't'"), await query('CHECKSUM TABLE t')];
      const original = await state();
      const { status, message } = await transfer(from, spec);
      assert.equal(status, 'failed', message);
      assert.deepEqual(await state(), original);
      return message;
    },
  };
}

export type ValueRig = ReturnType<typeof useValueRig>;

/** Defines a test twice: for a server that allows LOAD DATA LOCAL, and for one that does not. */
export function itOnBothPaths(server: SharedServer, title: string, test: (this: Mocha.Context) => Promise<void>): void {
  for (const [name, globals] of Object.entries(WRITE_PATHS))
    it(`${title}, by ${name}`, function () {
      return server.withGlobals(globals, () => test.call(this));
    });
}
