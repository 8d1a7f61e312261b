import { Suite, Test } from 'mocha';
import assert from 'node:assert/strict';
import { globSync } from 'tinyglobby';
import { ifAvailable } from '../../scripts/programs/program';
import { projectRoot } from '../../scripts/support/paths';
import { beforeOrSkip } from '../support/availability';
import { runInExtensionHost } from '../support/host';
import type { HostResult } from '../support/host-entry';
import { sharedServers } from '../support/mysql';

describe('extension host', function () {
  let results: HostResult[] = [];

  beforeOrSkip(async () => {
    results = await runInExtensionHost({
      developmentPath: projectRoot,
      files: globSync('test/host/*.test.ts', { cwd: projectRoot, absolute: true }).sort(),
      env: await databaseEnvironment(),
    });
    // Mocha looks into a nested suite only when it gets there, so this one can be filled late.
    const reported = Suite.create(this, 'test/host');
    for (const result of results) reported.addTest(replay(result));
  });

  it('runs the suites in test/host', () => {
    assert.ok(results.length > 0, 'No test ran.');
  });
});

async function databaseEnvironment(): Promise<Record<string, string>> {
  const database =
    process.env.CI === 'true'
      ? await sharedServers.mysql.freshDatabase()
      : ((await ifAvailable(sharedServers.mysql.freshDatabase())) ??
        (await ifAvailable(sharedServers.mariadb.freshDatabase())));
  return database ? { LAKEDECK_TEST_MYSQL_URL: database.url } : {};
}

function replay({ title, state, error }: HostResult): Test {
  if (state === 'skipped') return new Test(title);
  return new Test(title, () => {
    if (state === 'failed') throw Object.assign(new Error(), error);
  });
}
