import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decideScale } from '../../src/core/engines/autoscaler';
import { statusSchema } from '../../src/protocol/events';
import { isUp } from '../../src/core/engines/status';
import { SimulatedEngines } from '../support/simulated-engines';

const MINUTE = 60_000;

describe('The autoscaler', () => {
  it('scales out exactly when the rule holds, and in only when it may', () => {
    const limits = fc.record({
      clusters: fc.integer({ min: 1, max: 3 }),
      elasticClusters: fc.nat(3),
      maxConcurrency: fc.integer({ min: 1, max: 6 }),
      queueTimeLimitSeconds: fc.constantFrom(0, 0.25, 300),
    });
    const status = fc.oneof(
      { weight: 5, arbitrary: fc.constant('running') },
      fc.constantFrom(...statusSchema.options.filter(isUp)),
    );
    const cluster = fc.record({
      status,
      elastic: fc.boolean(),
      activeTasks: fc.constantFrom(0, 0, 0, 1, 6),
      heldUntil: fc.constantFrom(0, 0, Infinity),
    });
    const moment = fc.constantFrom(0, 700_000, 999_700, 999_900, 1e6);
    const situation = fc.record({
      now: fc.constant(1e6),
      clusters: fc.array(cluster, { maxLength: 6 }),
      queued: fc.constantFrom(0, 0, 1, 50),
      oldestQueuedAt: moment,
      calmSince: fc.option(moment, { nil: undefined }),
    });
    const seen = new Set();
    const property = fc.property(limits, situation, (limit, { now, clusters, queued, ...times }) => {
      const { change, reviewAt } = decideScale(limit, { now, clusters, queued, ...times });
      const running = clusters.filter((each) => each.status === 'running');
      const [capacity, active] = [
        running.length * limit.maxConcurrency,
        running.reduce((sum, each) => sum + each.activeTasks, 0),
      ];
      const mayGrow =
        limit.elasticClusters > 0 &&
        clusters.length < limit.clusters + limit.elasticClusters &&
        !clusters.some((each) => /starting|recovering/.test(each.status));
      const isOverdue =
        queued > Math.max(0, capacity - active) && now - times.oldestQueuedAt >= limit.queueTimeLimitSeconds * 1000;
      assert.equal(change?.direction === 'out', mayGrow && isOverdue);
      if (change?.direction === 'in') {
        assert.ok(
          limit.elasticClusters > 0 && clusters.length > limit.clusters && active < 0.2 * capacity && queued === 0,
        );
        assert.deepEqual(
          [change.cluster.status, change.cluster.activeTasks, change.cluster.heldUntil],
          ['running', 0, 0],
        );
        assert.ok(now - times.calmSince >= 1000);
      }
      assert.ok(reviewAt > now);
      seen.add(change?.direction);
    });
    fc.assert(property, { seed: 5, numRuns: 5000 });
    assert.equal(seen.size, 3);
  });

  it('goes from 2 to 5 and back with 2, 3 and 5 minutes, and explains each step', async () => {
    const engines = await new SimulatedEngines().configure({
      clusters: 2,
      elasticClusters: 3,
      queueTimeLimitSeconds: 300,
      suspendAfterIdleSeconds: null,
    });
    const start = engines.clock.now();
    const tasks = Array.from({ length: 100 }, () => engines.submit(4 * MINUTE));
    await engines.clock.advance(60 * MINUTE);
    const decisions = engines.eventsOf('scale');
    assert.deepEqual(
      decisions.map(({ clusters }) => clusters),
      [3, 4, 5, 4, 3, 2],
    );
    assert.equal(Date.parse(decisions[0].time) - start, 5 * MINUTE);
    assert.equal(
      decisions[0].reason,
      '80 tasks queued with 0 free slots, and the oldest has waited 5 min 0 s, past the limit of 5 min 0 s.',
    );
    assert.match(
      decisions[3].reason,
      /^The load is 0% and has been below 20% for 1 min 0 s, with 5 clusters where 2 are resident/,
    );
    assert.deepEqual(
      engines.engine.clusters.map(({ name, elastic }) => [name, elastic]),
      [
        ['etl-1', false],
        ['etl-2', false],
      ],
    );
    assert.ok(tasks.every(({ outcome }) => outcome === 'done'));
  });

  it('does not flap under bursts that come faster than its calm', async () => {
    const engines = await new SimulatedEngines().configure({
      elasticClusters: 1,
      maxConcurrency: 1,
      queueTimeLimitSeconds: 10,
    });
    for (let burst = 0; burst < 20; burst++) {
      [1, 2].forEach(() => engines.submit(15_000));
      await engines.clock.advance(burst === 0 ? 30_000 : 20_000);
    }
    assert.deepEqual(
      engines.eventsOf('scale').map(({ direction }) => direction),
      ['out'],
    );
  });

  it('never removes a busy cluster: the idle resident one goes, and the elastic one takes its place', async () => {
    const engines = await new SimulatedEngines().configure({ elasticClusters: 1, queueTimeLimitSeconds: 1 });
    for (let task = 0; task < 5; task++) engines.submit(5000);
    const long = engines.submit(MINUTE);
    await engines.clock.advance(2 * MINUTE);
    assert.deepEqual(
      [long.outcome, engines.engine.clusters.map(({ name, elastic }) => [name, elastic])],
      ['done', [['etl-2', false]]],
    );
  });
});
