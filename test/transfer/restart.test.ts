import assert from 'node:assert/strict';
import { beforeOrSkip } from '../support/availability';
import { loadingTests, rowsOf } from '../support/loading';
import { SharedServer } from '../support/mysql';

for (const flavor of ['mysql', 'mariadb'] as const) {
  describe(`A server that crashes (${flavor})`, () => {
    const own = new SharedServer(flavor);
    beforeOrSkip(own.started);

    loadingTests(own)('gets each row once after its restart', async (loading) => {
      const server = await own.started();
      try {
        loading.proxy.at(/^COMMIT/, () => server.kill(), 2);
        const run = loading.start({ waits: true });
        await loading.next(run, 'retry');
        await server.restart();
        run.onEvent(({ type }) => type === 'retry' && run.retryNow());
        run.retryNow();
        const { status, message } = await run.done;
        assert.equal(status, 'completed', message);
        await loading.assertHolds(rowsOf([0, 1, 2]));
      } finally {
        await server.stop();
      }
    });
  });
}
