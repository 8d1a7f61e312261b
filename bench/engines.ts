import assert from 'node:assert/strict';
import { Stage } from '../src/core/runs/stage';
import { eventually } from '../test/support/eventually';
import { TestWorkbench } from '../test/support/workbench';
import { median, seconds, type Measurement } from './measurement';

const ROUNDS = 9;
const LIMIT_MS = 200;
const TASKS = 1000;

/** Real processes, timed by their own events. */
export async function measureEngines(): Promise<Measurement[]> {
  const workbench = new TestWorkbench();
  const etl = { size: 1, elasticClusters: 1, maxConcurrency: 1, queueTimeLimitSeconds: LIMIT_MS / 1000 };
  await workbench.configure({ engines: { etl } });
  const scaleOuts = [];
  for (let round = 0; round < ROUNDS; round++) scaleOuts.push(await timeScaleOut(workbench));
  const queueing = await timeQueueing(workbench);
  await workbench.dispose();
  return [
    {
      name: 'Rule holds to cluster starting (worst)',
      value: Math.max(...scaleOuts.map(({ starts }) => starts)),
      unit: 'ms',
    },
    {
      name: 'Rule holds to cluster taking work (worst)',
      value: Math.max(...scaleOuts.map(({ works }) => works)),
      unit: 'ms',
    },
    { name: 'A task’s way through the queue and the run log (median)', value: queueing * 1e6, unit: 'µs' },
  ];
}

async function timeScaleOut(workbench: TestWorkbench) {
  const engine = workbench.engine('etl');
  const blocker = workbench.script('SELECT sleep_ms(600000)', { engine: 'etl' });
  await eventually(() => assert.equal(blocker.states[0]?.status, 'running'));
  const { run } = workbench.script('SELECT 1', { engine: 'etl' });
  await run.done;
  await engine.suspend();
  const [{ queuedAt, startedAt }] = run.state.stages.get('statements').tasks[0].attempts;
  const starting = run.state.clusterEvents.find(({ status, elastic }) => status === 'starting' && elastic);
  return { starts: Date.parse(starting.time) - queuedAt - LIMIT_MS, works: startedAt - queuedAt - LIMIT_MS };
}

async function timeQueueing(workbench: TestWorkbench): Promise<number> {
  const times = [];
  await workbench.startRun({ kind: 'sql', title: 'Queueing' }, 'etl', async (run) => {
    const stage = new Stage(run, 'nothing', { title: 'Nothing', tasks: Array(TASKS).fill('nothing') });
    for (let task = 0; task < TASKS; task++) times.push(await seconds(() => stage.task(task, async () => undefined)));
    return '';
  }).done;
  return median(times);
}
