import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { ifAvailable } from '../scripts/programs/program';
import { findJdbcDriver, findSpark } from '../scripts/programs/spark';
import { startMysql, type MysqlServer } from '../scripts/servers/mysql';
import { tempFolder } from '../scripts/support/cleanup';
import { cliPath } from '../scripts/support/paths';
import { run } from '../scripts/support/run';
import { CHECKSUM, TABLE, writeDataset, type Dataset } from './dataset';
import { median, seconds, type Measurement } from './measurement';

const ROWS = 2_000_000;
const ROUNDS = Number(process.env.LAKEDECK_BENCH_ROUNDS ?? 5);
const CONNECTIONS = Math.min(4, Math.max(2, availableParallelism()));

const LOAD_DATA = 'LOAD DATA on ready-made files';
const LAKEDECK = 'lakedeck transfer';
const BY_INSERT = 'lakedeck transfer, local_infile off';
const SPARK = 'Spark JDBC, tuned';

/** Whole processes, taking turns on one server, each into a new table. */
export async function measureTransfer(): Promise<Measurement[]> {
  const folder = tempFolder('bench');
  const dataset = await writeDataset(folder, ROWS, CONNECTIONS);
  const server = await startMysql('mysql', { args: ['--innodb-buffer-pool-size=2G'] });
  const contenders = await contendersOn(server, dataset, folder);
  const times = new Map(Object.keys(contenders).map((name) => [name, [] as number[]]));
  const checksums = new Set<string>();
  for (let round = 1; round <= ROUNDS; round++) {
    for (const [name, load] of Object.entries(contenders)) {
      await server.query(`DROP DATABASE IF EXISTS bench; CREATE DATABASE bench; USE bench; ${TABLE};
        RESET BINARY LOGS AND GTIDS; SET GLOBAL local_infile = ${name === BY_INSERT ? 0 : 1}`);
      const time = await seconds(load);
      times.get(name).push(time);
      checksums.add((await server.query(CHECKSUM, 'bench')).join());
      console.error(`Round ${round}: ${name}: ${time.toFixed(2)} s`);
    }
  }
  await server.stop();
  assert.equal(checksums.size, 1, 'The contenders loaded different rows.');

  const timeOf = (name: string) => median(times.get(name));
  const ratio = (slower: string, faster: string) =>
    times.has(slower) ? [{ name: `${slower} / ${faster}`, value: timeOf(slower) / timeOf(faster), unit: 'x' }] : [];
  return [
    { name: `Parquet of ${ROWS / 1e6} million rows`, value: statSync(dataset.parquet).size / 1e6, unit: 'MB' },
    ...[...times.keys()].map((name) => ({ name: `${name} (median of ${ROUNDS})`, value: timeOf(name), unit: 's' })),
    ...ratio(LAKEDECK, LOAD_DATA),
    ...ratio(SPARK, LAKEDECK),
    ...ratio(SPARK, BY_INSERT),
  ];
}

async function contendersOn(server: MysqlServer, { parquet, texts }: Dataset, cwd: string) {
  const start = (program: string, args: string[], env: NodeJS.ProcessEnv) => () =>
    run(program, args, { cwd, env: { ...process.env, ...env } });
  const peer = (name: string) => path.join(__dirname, 'peers', name);
  const database = `${server.host}:${server.port}/bench`;
  const lakedeck = start(
    process.execPath,
    [cliPath, 'transfer', '--from', parquet, '--to', `mysql://${server.user}@${database}`, '--table', 'orders'],
    { LAKEDECK_PASSWORD: server.password },
  );
  const contenders = {
    [LOAD_DATA]: start(process.execPath, [peer('load-data.mjs'), ...texts], {
      MYSQL_OPTIONS: JSON.stringify(server.connectionOptions('bench')),
    }),
    [LAKEDECK]: lakedeck,
    [BY_INSERT]: lakedeck,
  };
  const [spark, driver] = [await ifAvailable(findSpark()), await ifAvailable(findJdbcDriver())];
  if (!spark || !driver) {
    console.error('Spark or its JDBC driver could not be had, so it is left out.');
    return contenders;
  }
  const settings = ['spark.ui.enabled=false', 'spark.driver.host=127.0.0.1', 'spark.sql.session.timeZone=UTC'];
  const options = [
    '--master',
    `local[${CONNECTIONS}]`,
    '--driver-memory',
    '2g',
    '--driver-class-path',
    driver,
    ...settings.flatMap((setting) => ['--conf', setting]),
  ];
  const environment = { ...spark.env, SPARK_LOCAL_IP: '127.0.0.1', TZ: 'UTC', MYSQL_PASSWORD: server.password };
  return {
    ...contenders,
    [SPARK]: start(
      spark.path,
      [...options, peer('spark-jdbc.py'), parquet, `jdbc:mysql://${database}`, server.user],
      environment,
    ),
  };
}
