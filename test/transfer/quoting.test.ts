import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parseAddress } from '../../src/core/mysql/address';
import { MysqlConnection } from '../../src/core/mysql/connection';
import { mysqlName, mysqlText } from '../../src/core/mysql/quote';
import { describeOnServers } from '../support/mysql';
import { hexOf } from './value-rig';

const SPECIAL = [...'\'"`\\%_?;#-/* \n\r\x1aé乗a0'];
const stringsOf = (units: string[]) => fc.string({ unit: fc.constantFrom(...units) });

describeOnServers('Quoting for MySQL', (server) => {
  let connection: MysqlConnection;
  before(async () => {
    const { url } = await server.freshDatabase();
    const globals = { sql_mode: 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES' };
    connection = await server.withGlobals(globals, () => MysqlConnection.open(parseAddress(url, '.')));
  });
  after(() => connection?.close());

  it('gives the server any text as it is', async () => {
    const property = fc.asyncProperty(stringsOf([...SPECIAL, '\0', '😀']), async (text) => {
      assert.equal(await connection.value(`SELECT HEX(${mysqlText(text)})`), hexOf(text));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('gives the server any name as it is', async () => {
    const names = fc.uniqueArray(
      stringsOf(SPECIAL).map((text) => `${text}x`),
      { minLength: 100, maxLength: 100 },
    );
    const [sample] = fc.sample(names, { seed: 1, numRuns: 1 });
    await connection.execute(`CREATE TABLE t (${sample.map((name) => `${mysqlName(name)} INT`).join()})`);
    assert.deepEqual(
      (await connection.rows('SHOW COLUMNS FROM t')).map(([name]) => name),
      sample,
    );
  });
});
