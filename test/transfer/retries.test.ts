import assert from 'node:assert/strict';
import { freePort } from '../../scripts/servers/server-process';
import { CLAIM, KEYED, loadingTests, rowsOf } from '../support/loading';
import { describeOnServer } from '../support/mysql';

describeOnServer('mysql', 'Retries', (server) => {
  const it = loadingTests(server);

  it('are made 12 times, then take another attempt, and at last list what is missing', async (loading) => {
    loading.proxy.intercept = ({ text }) => (CLAIM.test(text) && text.includes('part-0') ? 'before' : undefined);
    const message = await loading.fail({ conf: { 'spark.task.maxFailures': 2 } });
    assert.match(message, /No connection.*200 of 300 rows are loaded.*Missing:\n- part-0.parquet, rows 1 to 100\nThe/s);
    await loading.assertHolds(rowsOf([1, 2]));

    const twelve = Array.from({ length: 12 }, (_, place) => [place + 1, 12]);
    const retries = loading.eventsOf('retry').map(({ retry, of }) => [retry, of]);
    assert.deepEqual(retries, [...twelve, ...twelve]);
    const failed = loading.eventsOf('task').filter(({ status }) => status === 'failed');
    assert.deepEqual(
      failed.map(({ task, attempt }) => `${task}.${attempt}`),
      ['0.1', '0.2'],
    );

    loading.proxy.intercept = () => undefined;
    assert.match(await loading.load(), /^Loaded 100 rows/);
    await loading.assertHolds(rowsOf([0, 1, 2]));
  });

  it('make 4 attempts by default, also when the server stays away', async (loading) => {
    loading.proxy.at(/^SHOW FULL COLUMNS/, () => {
      loading.proxy.isDown = true;
      return 'before';
    });
    assert.match(await loading.fail(), /No connection/);
    assert.equal(loading.eventsOf('retry').length, 4 * 12);
  });

  it('go on by themselves when the wait is over', async (loading) => {
    loading.proxy.at(/^COMMIT/, () => 'before');
    await loading.load({ waits: true });
    assert.equal(loading.eventsOf('retry').length, 1);
    await loading.assertHolds(rowsOf([0, 1, 2]));
  });

  it('end at a cancel during the longest wait', async (loading) => {
    loading.proxy.intercept = ({ text }) => (CLAIM.test(text) ? 'before' : undefined);
    const run = loading.start({ from: loading.file(0), waits: true });
    run.onEvent(
      ({ type, retry }) => type === 'retry' && (retry < 12 ? run.retryNow() : setImmediate(() => run.cancel())),
    );
    const { status, message } = await run.done;
    assert.deepEqual([status, message], ['cancelled', 'Cancelled.\nNo row was written.']);
    assert.equal(loading.eventsOf('retry').length, 12);
  });

  const permanent = {
    'a bad login': async ({ url }) => [url.replace(/:\w+@/, ':wrong@'), /Access denied/],
    'an unknown database': async ({ url }) => [`${url}_absent`, /Unknown database/],
    'a server that was never reachable': async () => [`mysql://me:pw@127.0.0.1:${await freePort()}/db`, /ECONNREFUSED/],
    'a value that the server refuses': async (loading) => {
      await loading.query('CREATE TABLE t (id BIGINT, v VARCHAR(20), CONSTRAINT not_five CHECK (id != 5))');
      return [loading.url, /not_five/];
    },
    'a key that the table has': async (loading) => {
      await loading.query(`${KEYED}; INSERT INTO t VALUES (5, 'old')`);
      return [loading.url, /Duplicate key/];
    },
  };
  for (const [cause, arrange] of Object.entries(permanent)) {
    it(`are not made for ${cause}`, async (loading) => {
      const [to, expected] = await arrange(loading);
      assert.match(await loading.fail({ to }), expected);
      assert.deepEqual(
        loading.events.filter(({ type, attempt }) => type === 'retry' || attempt > 1),
        [],
      );
    });
  }
});
