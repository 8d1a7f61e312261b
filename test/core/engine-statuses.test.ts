import assert from 'node:assert/strict';
import fc from 'fast-check';
import { isUp, nextStatus } from '../../src/core/engines/status';
import { SimulatedEngines, START_MS } from '../support/simulated-engines';

const HOUR = 3_600_000;

/** The state machine, written out apart from the product's own table. */
const FOLLOWERS = {
  suspended: ['starting', 'isolating'],
  starting: ['running', 'suspending', 'isolating', 'suspended'],
  running: ['changing configuration', 'suspending', 'isolating', 'suspended'],
  'changing configuration': ['running', 'suspending', 'isolating', 'suspended'],
  suspending: ['suspended', 'isolating'],
  isolating: ['isolated'],
  isolated: ['recovering'],
  recovering: ['running', 'suspending', 'isolating', 'suspended'],
};

describe('An engine’s statuses', () => {
  it('are eight, with just these steps between them', () => {
    const triggers = ['start', 'ready', 'reconfigure', 'suspend', 'isolate', 'stopped', 'top up'];
    for (const [status, followers] of Object.entries(FOLLOWERS)) {
      const reached = triggers.map((trigger) => nextStatus(status, trigger)).filter((next) => next !== status);
      assert.deepEqual(reached.sort(), followers.toSorted());
    }
  });

  it('keep their rules whatever happens, and no task hangs', async () => {
    const settings = fc.record({
      size: fc.integer({ min: 1, max: 2 }),
      clusters: fc.integer({ min: 1, max: 3 }),
      elasticClusters: fc.nat(3),
      maxConcurrency: fc.integer({ min: 1, max: 3 }),
      queueTimeLimitSeconds: fc.constantFrom(0, 0.3),
      autoResume: fc.constantFrom(true, true, false),
      suspendAfterIdleSeconds: fc.constantFrom(2, null),
    });
    const happening = fc.oneof(
      {
        weight: 4,
        arbitrary: fc.record({ submit: fc.integer({ min: 1, max: 12 }), takes: fc.constantFrom(1, 500, 4000) }),
      },
      { weight: 4, arbitrary: fc.record({ wait: fc.constantFrom(5, 150, 1000, 5000) }) },
      fc.record({ kill: fc.nat(5) }),
      fc.record({ settings }),
      fc.record({ spent: fc.boolean() }),
      fc.record({ canStart: fc.boolean() }),
      fc.constantFrom({ suspend: true }, { start: true }),
    );
    const property = fc.asyncProperty(
      settings,
      fc.array(happening, { minLength: 5, maxLength: 30, size: 'max' }),
      async (initial, happenings) => {
        const engines = await new SimulatedEngines().configure(initial);
        const { engine, clock } = engines;
        const [tasks, faults] = [[], []];
        engines.manager.events.on(({ type, status }) => {
          const { clusters, elasticClusters } = engine.settings;
          const up = engine.clusters.filter((cluster) => isUp(cluster.status));
          if (type === 'cluster' && /starting|recovering/.test(status) && up.length > clusters + elasticClusters)
            faults.push('too many clusters');
        });
        engines.manager.events.on(
          ({ type, cluster }) =>
            type === 'scale' &&
            engine.clusters.find(({ name }) => name === cluster).activeTasks > 0 &&
            faults.push('a busy cluster went'),
        );
        const onStart = ({ status, activeTasks }) =>
          (activeTasks > 3 || !isUp(status) || /starting|recovering/.test(status)) &&
          faults.push(`a task started on ${status}`);
        for (const step of happenings) {
          for (let task = 0; task < step.submit; task++) tasks.push(engines.submit(step.takes, { onStart }));
          if ('kill' in step) engine.clusters[step.kill]?.compute.die();
          if (step.settings) engine.configure({ ...engine.settings, ...step.settings });
          if ('spent' in step) engine.setBudgetSpent(step.spent);
          if ('canStart' in step) engines.canStart = step.canStart;
          if (step.suspend) void engine.suspend();
          if (step.start && !/isolat/.test(engine.status)) engine.start();
          await clock.advance(step.wait ?? 0);
        }
        await clock.advance(20 * 60_000);
        assert.deepEqual([faults, tasks.filter(({ outcome }) => !outcome)], [[], []]);
        if (engine.status === 'running' && engines.canStart)
          assert.deepEqual(
            engine.clusters.map(({ status, cus }) => [status, cus]),
            Array(engine.settings.clusters).fill(['running', engine.settings.size]),
          );

        const latest = new Map();
        for (const { type, cluster = 'the engine', status } of engines.events.filter((event) => event.status)) {
          const before =
            latest.get(cluster) ?? (type === 'cluster' && status === 'recovering' ? 'isolated' : 'suspended');
          assert.ok(before === status || FOLLOWERS[before].includes(status), `${cluster}: ${before} to ${status}`);
          latest.set(cluster, status);
        }
        await Promise.all([engines.manager.dispose(), clock.advance(1000)]);
        assert.ok(engines.computes.every(({ isAlive }) => !isAlive));
      },
    );
    await fc.assert(property, { seed: 6, numRuns: Number(process.env.LAKEDECK_PROPERTY_RUNS ?? 150) });
  });

  it('wake for a task, suspend when idle, and refuse at once without auto-resume', async () => {
    const engines = await new SimulatedEngines().configure({ suspendAfterIdleSeconds: 60 });
    const woke = engines.submit(1000);
    await engines.clock.advance(HOUR);
    await engines.configure({ autoResume: false });
    const refused = engines.submit(1000);
    await engines.clock.advance(0);
    assert.deepEqual(engines.statuses, ['starting', 'running', 'suspending', 'suspended']);
    assert.deepEqual(
      [woke.outcome, refused.outcome],
      ['done', 'The engine etl is suspended, and its autoResume is off. Start it first.'],
    );
  });

  it('stop running and queued tasks on a suspend, which a monthly engine refuses', async () => {
    const engines = await new SimulatedEngines().configure({ maxConcurrency: 1 });
    const tasks = [engines.submit(HOUR), engines.submit(HOUR)];
    await engines.clock.advance(1000);
    await Promise.all([engines.engine.suspend(), engines.clock.advance(1000)]);
    assert.deepEqual(
      tasks.map(({ outcome }) => outcome),
      Array(2).fill('The engine etl was suspended.'),
    );
    await engines.configure({ billing: 'monthly' });
    engines.engine.start();
    await assert.rejects(engines.engine.suspend(), /monthly, so it stays up/);
    await engines.clock.advance(HOUR);
    assert.equal(engines.engine.status, 'running');
  });

  it('let a task finish before its cluster takes a new size', async () => {
    const engines = await new SimulatedEngines().configure({ size: 1 });
    const first = engines.submit(10_000);
    await engines.clock.advance(1000);
    await engines.configure({ size: 4 });
    let size;
    engines.submit(1, { onStart: ({ cus }) => (size = cus) });
    await engines.clock.advance(5000);
    assert.deepEqual([engines.engine.status, size], ['changing configuration', undefined]);
    await engines.clock.advance(5000);
    assert.deepEqual([engines.engine.status, size, first.outcome, engines.computes.length], ['running', 4, 'done', 1]);
  });

  it('follow a weekly schedule in its time zone', async () => {
    const schedule = { start: '0 8 * * MON-FRI', suspend: '0 19 * * MON-FRI', timeZone: 'Asia/Tokyo' };
    const engines = await new SimulatedEngines().configure({ schedule, suspendAfterIdleSeconds: null });
    await engines.clock.advance(7 * 24 * HOUR, async () => undefined);
    const starts = engines
      .eventsOf('cluster')
      .filter(({ status }) => status === 'starting')
      .map(({ time }) => time.slice(8, 16));
    assert.deepEqual(starts, ['01T23:00', '02T23:00', '03T23:00', '04T23:00', '07T23:00']);
    assert.equal(
      engines.eventsOf('cluster').find(({ status }) => status === 'suspending').time,
      '2027-03-02T10:00:00.000Z',
    );
  });

  it('replace a dead cluster at once, and later each time that it dies young', async () => {
    const engines = await new SimulatedEngines().configure({});
    engines.manager.events.on(
      ({ type, status }) => type === 'cluster' && status === 'running' && engines.computes.at(-1).die(),
    );
    engines.engine.start();
    await engines.clock.advance(5000);
    const starts = engines
      .eventsOf('cluster')
      .filter(({ status }) => status === 'starting')
      .map(({ time }) => Date.parse(time));
    assert.deepEqual(
      starts.slice(1).map((time, place) => time - starts[place] - START_MS),
      [0, 250, 500, 1000, 2000],
    );
  });

  it('give up after three failed starts, and say why', async () => {
    const engines = await new SimulatedEngines().configure({});
    engines.canStart = false;
    const task = engines.submit(1);
    await engines.clock.advance(HOUR);
    assert.deepEqual(
      [task.outcome, engines.engine.status, engines.computes.length],
      ['The engine etl could not start. No library.', 'suspended', 3],
    );
  });

  it('run a query before queued bulk tasks, and a retry on another cluster', async () => {
    const engines = await new SimulatedEngines().configure({ clusters: 2, maxConcurrency: 1 });
    engines.engine.start();
    await engines.clock.advance(1000);
    const order = [];
    const submit = (name, takes, request) =>
      engines.submit(takes, { ...request, onStart: (cluster) => order.push(`${name} on ${cluster.name}`) });
    submit('retry', 100, { avoid: engines.engine.clusters[0] });
    for (const name of ['a', 'b']) submit(name, 1000, { bulk: true });
    submit('query', 100, {});
    await engines.clock.advance(5000);
    assert.deepEqual(order, ['retry on etl-2', 'a on etl-1', 'query on etl-2', 'b on etl-2']);
  });
});
