import assert from 'node:assert/strict';
import path from 'node:path';
import cases from '../fixtures/transfer-cases.json';
import { lakedeck } from '../support/cli';
import { describeOnServers } from '../support/mysql';

const fixtures = path.join(__dirname, '../fixtures');

describeOnServers('The transfer cases', (server) => {
  for (const { name, group, from, before, args, env, query, rows, refused, orRefused, ...rest } of cases) {
    if (group === 'files') continue;
    it(`${group}: ${name}`, async () => {
      const database = await server.freshDatabase();
      for (const statement of before ?? []) await database.query(statement);
      const command = [
        'transfer',
        '--from',
        path.join(fixtures, from),
        '--to',
        database.url,
        '--table',
        't',
        ...(args ?? []),
      ];
      const { code, stderr } = await server.withGlobals(rest.server ?? {}, () => lakedeck(command, { env }));

      const words = refused ?? (code === 0 ? undefined : orRefused);
      assert.equal(code, words ? 1 : 0, stderr);
      for (const word of words ?? []) assert.ok(stderr.toLowerCase().includes(word), stderr);
      // MariaDB has no ->> operator.
      const portable = query.replace(/(\w+)->>('[^']*')/g, 'JSON_UNQUOTE(JSON_EXTRACT($1, $2))');
      if (refused || code === 0) assert.deepEqual(await database.query(portable), rows);
    });
  }
});
