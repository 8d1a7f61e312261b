import assert from 'node:assert/strict';
import fc from 'fast-check';
import { beforeOrSkip } from '../support/availability';
import { FILE_DATA, type Cut } from '../support/fault-proxy';
import { CLAIM, KEYED, KEYLESS, loadingTests, rowsOf, type Loading } from '../support/loading';
import { SharedServer } from '../support/mysql';

const FLAVORS = ['mysql', 'mariadb'] as const;
const FAULTS = Number(process.env.LAKEDECK_TEST_FAULTS ?? 8);
const SEED = Number(process.env.LAKEDECK_TEST_SEED ?? 1);
const FAULTS_A_TRANSFER = 2;
const FILES = [0, 1, 2, 3, 4, 5];
const CUTS = ['before', 'midway', 'after'] as const;

const fault = fc.record({
  kind: fc.constantFrom(...CUTS, 'all connections', 'worker killed', 'command killed', 'cancel', 'server crash'),
  /** Whether it strikes among the partitions' messages, or among all. */
  inPartition: fc.boolean(),
  /** How far through those messages. */
  percent: fc.integer({ min: 0, max: 99 }),
});
const scenario = fc.record({
  keyed: fc.boolean(),
  hasTrigger: fc.boolean(),
  localInfile: fc.constantFrom(0, 1),
  faults: fc.array(fault, { minLength: FAULTS_A_TRANSFER, maxLength: FAULTS_A_TRANSFER }),
});

/** What each mode starts from, and must end with. */
const MODES = {
  append: { earlier: [[9], 'old'], expected: [...rowsOf(FILES), ...rowsOf([9], 'old')] },
  upsert: { earlier: [[1, 9], 'old'], expected: [...rowsOf(FILES), ...rowsOf([9], 'old')] },
  incremental: { earlier: [[0, 1], 'v'], expected: rowsOf(FILES) },
  replace: { earlier: [[1, 9], 'old'], expected: rowsOf(FILES) },
};

async function arrange(loading: Loading, mode: string, { keyed, hasTrigger }): Promise<void> {
  const [files, label] = MODES[mode].earlier;
  await loading.query(
    `DROP TABLE IF EXISTS t, _lakedeck_loads, _lakedeck_commits; ${keyed || mode === 'upsert' ? KEYED : KEYLESS}`,
  );
  if (hasTrigger) await loading.query('CREATE TRIGGER idle BEFORE INSERT ON t FOR EACH ROW DO 0');
  await loading.write(FILES);
  if (label === 'v') return void (await loading.load({ from: `${loading.folder}/part-[${files.join('')}].parquet` }));
  const values = rowsOf(files, label).map(([id, v]) => `(${id}, '${v}')`);
  await loading.query(`INSERT INTO t VALUES ${values.join()}`);
}

/** Runs the transfer with a fault at the message that `strikes`, and tells whether it completed. */
async function attempt(loading: Loading, mode: string, kind: string, crash, strikes): Promise<boolean> {
  const options = ['--mode', mode, '--conf', 'spark.sql.files.maxPartitionBytes=1'];
  const command = kind === 'command killed' ? loading.command(...options) : undefined;
  const run = command ? undefined : loading.start({ mode });
  const effects = {
    'all connections': () => loading.proxy.cutAll(),
    'worker killed': () => loading.killWorker(),
    'command killed': () => void command.child.kill('SIGKILL'),
    cancel: () => run.cancel(),
    'server crash': crash,
  };
  let struck: Promise<void> | void;
  loading.proxy.intercept = async (message): Promise<Cut | void> => {
    if (!strikes(message)) return struck;
    return kind in effects ? (struck = effects[kind]()) : (kind as Cut);
  };
  if (command) return (await command.finished).code === 0;
  const { status, message } = await run.done;
  await struck;
  assert.ok(status === 'completed' || (kind === 'cancel' && status === 'cancelled'), message);
  return status === 'completed';
}

for (const flavor of FLAVORS) {
  describe(`Random faults (${flavor})`, function () {
    const own = new SharedServer(flavor);
    beforeOrSkip(own.started);
    this.timeout(60_000 + FAULTS * 5000);

    loadingTests(own)(`lose and double no row, with seed ${SEED}`, async (loading) => {
      const server = await own.started();
      const seed = SEED * FLAVORS.length + FLAVORS.indexOf(flavor);
      const due = Math.ceil(FAULTS / FLAVORS.length);
      const struck: Record<string, number> = {};
      let [count, transfers] = [0, 0];
      try {
        for (const { faults, localInfile, ...table } of fc.sample(scenario, {
          seed,
          numRuns: due * 4,
          unbiased: true,
        })) {
          if (count >= due) break;
          const mode = Object.keys(MODES)[(2 * FLAVORS.indexOf(flavor) + transfers++) % 4];
          const configure = () => server.query(`SET GLOBAL local_infile = ${localInfile}`);
          const crash = async (): Promise<void> => {
            // Retries don't wait here, so they are held back until the server is up.
            await loading.proxy.holdingConnections(() => server.kill().then(server.restart).then(configure));
          };
          await configure();
          await arrange(loading, mode, table);
          let isDone = false;
          for (const { kind, inPartition, percent } of faults) {
            if (isDone || count >= due) break;
            let left = Math.floor((percent * (inPartition ? 12 : 50)) / 100);
            isDone = await attempt(loading, mode, kind, crash, ({ text, earlier }) => {
              const counts = !inPartition || text === FILE_DATA || earlier.some((other) => CLAIM.test(other));
              if (!counts || left-- !== 0) return false;
              struck[kind] = (struck[kind] ?? 0) + 1;
              return ++count > 0;
            });
          }
          loading.proxy.intercept = () => undefined;
          if (!isDone) await loading.load({ mode });
          await loading.assertHolds(MODES[mode].expected);
          await loading.assertNoStaging();
        }
      } finally {
        await server.stop();
      }
      assert.equal(count, due);
      console.log(`      ${count} faults in ${transfers} transfers: ${JSON.stringify(struck)}`);
    });
  });
}
