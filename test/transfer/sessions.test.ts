import assert from 'node:assert/strict';
import { CLAIM, describeLoading, KEYED, rowsOf } from '../support/loading';

const ALL = rowsOf([0, 1, 2]);

describeLoading('A server’s settings', (it, server) => {
  const isMysql = server.flavor === 'mysql';
  const timeLimit = isMysql ? 'max_execution_time' : 'max_statement_time';

  it('set no limits on a transfer, and no long wait for a lock', async (loading) => {
    await loading.query(`${KEYED}; CREATE TRIGGER tells BEFORE INSERT ON t FOR EACH ROW
      SET NEW.v = CONCAT_WS(' ', @@lock_wait_timeout, @@${timeLimit} > 0, @@sql_safe_updates + 0, @@sql_select_limit > 1)`);
    await server.withGlobals({ [timeLimit]: 5000, sql_safe_updates: 1, sql_select_limit: 1 }, async () => {
      await loading.load({ mode: 'replace' });
      await loading.load({ mode: 'upsert' });
    });
    assert.deepEqual(await loading.query('SELECT DISTINCT v FROM t'), [['10 0 0 1']]);
  });

  it('fail a run at once if read-only from the start, and are waited out in a failover', async (loading) => {
    await loading.becomeUser('ALL ON @db.*');
    await server.withGlobals({ read_only: 1 }, async () => {
      assert.match(await loading.fail(), /read-only/);
      assert.deepEqual(loading.eventsOf('retry'), []);
      await loading.query('SET GLOBAL read_only = 0');
      loading.proxy.at(CLAIM, async () => void (await loading.query('SET GLOBAL read_only = 1')));
      const run = loading.start({ from: loading.file(0), waits: true });
      await loading.next(run, 'retry');
      await loading.query('SET GLOBAL read_only = 0');
      run.retryNow();
      assert.equal((await run.done).status, 'completed');
    });
    await loading.assertHolds(rowsOf([0]));
  });

  it('that require a primary key lead to --key', (loading) =>
    server.withGlobals({ [isMysql ? 'sql_require_primary_key' : 'innodb_force_primary_key']: 1 }, async () => {
      assert.match(await loading.fail(), /requires a primary key.*--key/);
      await loading.load({ key: 'id' });
      await loading.assertHolds(ALL);
    }));

  it('that allow one connection are named', async (loading) => {
    await loading.becomeUser('ALL ON @db.*');
    await loading.query(`ALTER USER ${new URL(loading.url).username} WITH MAX_USER_CONNECTIONS 1`);
    assert.match(await loading.fail(), /at least 2 connections.*max_user_connections/);
  });
});
