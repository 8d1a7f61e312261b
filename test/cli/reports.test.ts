import assert from 'node:assert/strict';
import { lakedeck, spawnLakedeck } from '../support/cli';
import { eventually } from '../support/eventually';
import { folderWith } from '../support/folders';

describe('lakedeck engines, usage and runs', () => {
  const workspace = (config) => folderWith({ 'lakedeck.json': JSON.stringify(config) });
  const records = async (command, cwd) =>
    (await lakedeck([command, '--format', 'jsonl'], { cwd })).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  it('shows another command’s clusters and load, and none once it is killed', async () => {
    const cwd = workspace({ engines: { etl: { clusters: 2, size: 1 } } });
    const { child, finished } = spawnLakedeck(['sql', '-e', 'SELECT sleep_ms(600000)', '--engine', 'etl'], { cwd });
    const figures = async () =>
      (await records('engines', cwd)).map(({ engine, status, clusters, capacity, running }) => [
        engine,
        status,
        clusters,
        capacity,
        running,
      ]);
    await eventually(async () =>
      assert.deepEqual(await figures(), [
        ['public', 'suspended', 0, 0, 0],
        ['etl', 'running', 2, 10, 1],
      ]),
    );
    assert.match(
      (await lakedeck(['engines'], { cwd })).stdout,
      /etl +embedded +running +1 +2 of 2 +10% +0 +pay-as-you-go +\$0/,
    );
    child.kill('SIGKILL');
    await finished;
    assert.deepEqual((await figures())[1], ['etl', 'suspended', 0, 0, 0]);
    assert.deepEqual(
      (await records('runs', cwd)).map(({ status }) => status),
      ['interrupted'],
    );
  });

  it('prints an estimate, and refuses private work past the budget', async () => {
    const cwd = workspace({ engines: { big: { billing: 'monthly', size: 16, clusters: 2 } }, budget: 700 });
    const refused = await lakedeck(['sql', '-e', 'SELECT 1', '--engine', 'big'], { cwd });
    assert.deepEqual(
      [refused.code, refused.stderr],
      [1, 'The engine big is isolated. The budget is spent. Top it up, or use the public engine.\n'],
    );
    assert.equal((await lakedeck(['sql', '-e', 'SELECT 1'], { cwd })).code, 0);
    const { stdout } = await lakedeck(['usage'], { cwd });
    assert.match(
      stdout,
      /big +32 +\$704\.00\npublic +1 +34\.0 MB +\$0\.00015\nTotal: \$704\.00 of a budget of \$700\.00\. An estimate .* Nobody is charged/,
    );
    assert.match((await lakedeck(['runs'], { cwd })).stdout, /sql +-e +public +completed .* Ran 1 statement/);
  });

  it('names what is wrong with an engine', async () => {
    const { code, stderr } = await lakedeck(['engines'], {
      cwd: workspace({ engines: { etl: { clusters: 0, schedule: { suspend: 'Friday' } }, public: {} } }),
    });
    assert.equal(code, 1);
    assert.match(
      stderr,
      /engines\.etl\.clusters: Too small.*schedule\.suspend: expected a cron pattern.*engines\.public: the public engine needs no entry/,
    );
  });
});
