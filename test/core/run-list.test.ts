import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { FollowedRun } from '../../src/core/runs/followed-run';
import { listRunIds, readRun, removeRun } from '../../src/core/runs/history';
import { RunList } from '../../src/core/runs/run-list';
import { StateFolder } from '../../src/core/workspace/state-folder';
import { ended, logLines, writeLongRun, writeRun } from '../editor/run-logs';
import { tempFolder } from '../support/folders';

describe('the history of runs', () => {
  let root: string;
  let state: StateFolder;
  let list: RunList;
  const stage = { type: 'stage', stage: 'load', title: 'Loading', after: [], tasks: ['all'] };

  async function listed(): Promise<string[]> {
    await list.refresh();
    return list.runs.map((entry) => `${entry.id} ${'run' in entry ? entry.run.state.status : entry.problem}`);
  }

  beforeEach(() => {
    root = tempFolder('runs');
    state = new StateFolder(root);
    list = new RunList(state);
  });

  it('lists the newest first, a page at a time', async () => {
    assert.deepEqual(await listed(), []);
    for (let id = 100; id < 170; id++) writeRun(root, String(id), {}, [ended()]);
    const page = await listed();
    assert.deepEqual([page[0], page.length, list.unlisted], ['169 completed', 50, 20]);
    list.extend();
    await removeRun(state, '100');
    assert.deepEqual([(await listed()).at(-1), list.unlisted], ['101 completed', 0]);
  });

  it("reads only the ends of a finished run's log, however long they are, and only once", async () => {
    const [title, message] = ['é'.repeat(50_000), '😀'.repeat(50_000)];
    const file = writeRun(root, 'a', { title }, [stage, ended('failed', message)]);
    await list.refresh();
    writeFileSync(file, 'no longer a log\n');
    assert.deepEqual(await listed(), ['a failed']);
    const [entry] = list.runs;
    assert.ok('run' in entry);
    const { start, stages, message: read } = entry.run.state;
    assert.deepEqual([start.title, read, stages.size], [title, message, 0]);
  });

  it('follows a live run, and waits for the rest of a line that is half written', async () => {
    const file = writeRun(root, 'a', {}, [stage]);
    const end = Buffer.from(logLines('a', [ended('completed', 'é')]));
    appendFileSync(file, end.subarray(0, -4));
    assert.deepEqual(await listed(), ['a running']);
    appendFileSync(file, end.subarray(-4));
    assert.deepEqual(await listed(), ['a completed']);
    assert.equal((await readRun(state, 'a')).message, 'é');
  });

  it('calls a run interrupted only if its owner is known to be gone', async () => {
    const { pid } = spawnSync(process.execPath, ['--version']);
    appendFileSync(writeRun(root, 'a', { owner: { host: hostname(), pid } }, [stage]), '{"type":"ta');
    writeRun(root, 'b', { owner: { host: 'another machine', pid } });
    assert.deepEqual(await listed(), ['b running', 'a interrupted']);
    assert.equal((await readRun(state, 'a')).stages.size, 1);
  });

  it('names a log that it cannot read, and passes over one that is still empty', async () => {
    writeFileSync(writeRun(root, 'a', {}), 'garbage\n');
    writeRun(root, 'b', { format: 99 });
    writeFileSync(writeRun(root, 'c', {}), '');
    assert.deepEqual(await listed(), [
      'b The run was recorded by a later version of Lakedeck.',
      'a The run’s log has no start.',
    ]);
  });

  it('hands on each event of a long log once, in batches', async () => {
    writeLongRun(root, 3000);
    const [id] = await listRunIds(state);
    const run = await FollowedRun.open(`${state.path}/runs/${id}.jsonl`);
    const batches: number[] = [];
    await run.catchUp(async (events) => void batches.push(events.filter(({ type }) => type === 'progress').length));
    assert.ok(batches.length > 1);
    assert.deepEqual([batches.reduce((a, b) => a + b), run.state.status], [3000, 'completed']);
  });
});
