import assert from 'node:assert/strict';
import { appendFileSync, cpSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UsageHistory } from '../../src/core/usage/history';
import { configSchema } from '../../src/core/workspace/config';
import { StateFolder } from '../../src/core/workspace/state-folder';
import { formatDollars } from '../../src/protocol/usage';
import { tempFolder } from '../support/folders';
import { SimulatedEngines, START_MS } from '../support/simulated-engines';

const HOUR = 3_600_000;
const GB = 2 ** 30;

describe('Usage', () => {
  const usageOf = async (engines, config = {}) => {
    engines.manager.flushUsage();
    return (await new UsageHistory(engines.state, configSchema.parse(config)).refresh()).report();
  };

  it('is $704 for two 16-CU monthly clusters, and $2.40 more for three elastic ones for an hour', async () => {
    const etl = {
      billing: 'monthly',
      size: 16,
      clusters: 2,
      elasticClusters: 3,
      maxConcurrency: 1,
      queueTimeLimitSeconds: 0,
    };
    const engines = await new SimulatedEngines().configure(etl);
    assert.equal(formatDollars((await usageOf(engines)).cost), '$704.00');
    for (let task = 0; task < 5; task++) engines.submit(HOUR);
    await engines.clock.advance(2 * HOUR);
    assert.equal(formatDollars((await usageOf(engines)).cost), '$706.40');
  });

  it('is by CU-hours for pay-as-you-go, and nothing while starting or suspended', async () => {
    const engines = await new SimulatedEngines().configure({ size: 4, clusters: 2, suspendAfterIdleSeconds: 1800 });
    engines.submit(HOUR / 2);
    await engines.clock.advance(START_MS - 1);
    assert.equal((await usageOf(engines)).cost, 0);
    await engines.clock.advance(5 * HOUR);
    const [{ cuHours, cost }] = (await usageOf(engines)).engines;
    assert.deepEqual([cuHours.toFixed(9), cost.toFixed(9)], ['8.000000000', '0.400000000']);
    assert.equal(formatDollars((await usageOf(engines, { rates: { perCuHour: 1 } })).cost), '$8.00');
  });

  it('is by bytes on the public engine, at least 34 MB a task, and failed tasks are free', async () => {
    const engines = new SimulatedEngines();
    const engine = engines.manager.find('public');
    for (const bytesRead of [10 * GB, 5]) engines.submit(1, { engine, bytesRead });
    engines.submit(HOUR, { engine, bytesRead: GB });
    await engines.clock.advance(1000);
    engines.computes[0].die();
    await engines.clock.advance(HOUR);
    const [{ tasks, bytesScanned, cost }] = (await usageOf(engines)).engines;
    assert.deepEqual([tasks, bytesScanned, cost], [2, 10 * GB + 5, (10 + 34 / 1024) * 0.0045]);
  });

  it('isolates private engines when the budget is spent, in any window, until it is topped up', async () => {
    const etl = { size: 10, suspendAfterIdleSeconds: null };
    const rates = { perCuHour: 360 };
    const engines = await new SimulatedEngines().configure(etl, { budget: 7, rates });
    // The guard reads real files.
    const advance = (milliseconds) => engines.clock.advance(milliseconds, () => setTimeout(20));
    const task = engines.submit(HOUR);
    await advance(10_000);
    assert.match(task.outcome, /etl is isolated. The budget is spent/);
    assert.ok(Math.abs((await usageOf(engines, { rates })).cost - 7) < 0.1);
    assert.throws(() => engines.engine.start(), /isolated/);
    assert.equal(
      (await new SimulatedEngines(engines.state).configure(etl, { budget: 7, rates })).engine.status,
      'isolated',
    );

    const onPublic = engines.submit(1, { engine: engines.manager.find('public') });
    await engines.configure(etl, { budget: 1000, rates });
    await advance(1000);
    assert.deepEqual(
      [onPublic.outcome, engines.statuses],
      ['done', ['starting', 'running', 'isolating', 'isolated', 'recovering', 'running']],
    );
  });

  it('reads logs of format 1, also past a line that a crash cut short', async () => {
    const state = new StateFolder(tempFolder('usage'));
    cpSync(path.join(__dirname, '../fixtures/state-format-1'), state.path, { recursive: true });
    const history = new UsageHistory(state, configSchema.parse({}));
    const costs = async () =>
      (await history.refresh()).report().engines.map(({ engine, cost }) => [engine, formatDollars(cost)]);
    assert.deepEqual(await costs(), [
      ['public', '$0.0090'],
      ['etl', '$44.10'],
    ]);
    const log = path.join(state.path, 'usage/2027-01.v1.jsonl');
    appendFileSync(log, '\n{"time":"2027-01-03T00:00:00.000Z","type":"usage","engine":"etl",');
    await history.refresh();
    appendFileSync(log, '"cuSeconds":72000}');
    assert.deepEqual(await costs(), [
      ['public', '$0.0090'],
      ['etl', '$45.10'],
    ]);
  });
});
