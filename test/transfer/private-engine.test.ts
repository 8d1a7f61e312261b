import assert from 'node:assert/strict';
import { describeOnServer } from '../support/mysql';
import { useWorkbench } from '../support/workbench';

const ROWS = 40_960;

describeOnServer('mysql', 'A transfer on a private engine', (server) => {
  const workbench = useWorkbench();
  let database, spec;
  before(async () => {
    await workbench.configure({ engines: { etl: { size: 1, clusters: 2, maxConcurrency: 1 } } });
    await workbench.sql(
      `COPY (SELECT i, md5(i::TEXT) AS s FROM range(${ROWS}) t(i)) TO 'in.parquet' (ROW_GROUP_SIZE 2048)`,
    );
  });
  beforeEach(async () => {
    database = await server.freshDatabase();
    spec = { from: 'in.parquet', to: database.url, table: 't', conf: { 'spark.sql.files.maxPartitionBytes': 1 } };
  });
  const hasEachRowOnce = async () =>
    assert.deepEqual(await database.query('SELECT COUNT(*), COUNT(DISTINCT i) FROM t'), [[`${ROWS}`, `${ROWS}`]]);
  const whenPartitionStarts = (run, partition, action) =>
    run.onEvent((event) => {
      if (event.stage === 'load' && event.task === partition && event.attempt === 1 && event.status === 'running')
        action(event.cluster);
    });

  it('moves a partition whose cluster dies to another', async () => {
    const run = workbench.startTransfer(spec, { engine: 'etl' });
    whenPartitionStarts(run, 10, (name) =>
      process.kill(workbench.engine('etl').clusters.find((cluster) => cluster.name === name).pid, 'SIGKILL'),
    );
    assert.equal((await run.done).status, 'completed');
    const [first, second] = run.state.stages.get('load').tasks[10].attempts;
    assert.deepEqual([first.status, second.status, first.cluster === second.cluster], ['failed', 'completed', false]);
    await hasEachRowOnce();
  });

  it('is left resumable by a suspend, on any engine', async () => {
    const run = workbench.startTransfer(spec, { engine: 'etl' });
    whenPartitionStarts(run, 10, () => workbench.engine('etl').suspend());
    const { status, message } = await run.done;
    assert.equal(status, 'cancelled');
    assert.match(message, /^The engine etl was suspended\.\n[^]*loads only what is missing/);
    assert.match((await workbench.transfer(spec)).message, /Skipped [\d,]+ rows/);
    assert.deepEqual(workbench.engine('etl').clusters, []);
    await hasEachRowOnce();
  });
});
