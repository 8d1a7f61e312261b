import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { projectRoot } from '../../scripts/support/paths';
import { describeOnServers } from '../support/mysql';
import { assertMentions, useValueRig } from './value-rig';

/** Files of apache/parquet-testing, which are not part of this project. */
const folder = path.join(projectRoot, '../shared/parquet-testing');
const listing = path.join(folder, 'expected.json');

type Expected = Record<string, { rows: number; refusal?: string; mayRefuse?: string }>;

if (existsSync(listing)) {
  describeOnServers('The files of parquet-testing', (server) => {
    const rig = useValueRig(server);
    const expected: Expected = JSON.parse(readFileSync(listing, 'utf8'));

    for (const [name, { rows, refusal, mayRefuse }] of Object.entries(expected))
      it(refusal ? `${name} is refused: ${refusal}` : `${name} loads`, async () => {
        await rig.table();
        const { status, message } = await rig.transfer(path.join(folder, name), { verify: true });
        if (refusal || (mayRefuse && status === 'failed')) {
          assert.equal(status, 'failed');
          assertMentions(message, name);
          assert.deepEqual(await rig.query("SHOW TABLES LIKE 't'"), []);
        } else {
          assert.equal(status, 'completed', message);
          assert.deepEqual(await rig.values('SELECT COUNT(*) FROM t'), [String(rows)]);
        }
      });
  });
}
