import fc from 'fast-check';
import assert from 'node:assert/strict';
import type { Loss } from '../../src/core/transfer/spec';
import { describeOnServers } from '../support/mysql';
import { FIT_CASES, type FitCase } from './fit-cases';
import { decimalText, PROPERTY_RUNS, propertyTimeLimit, types } from './random-values';
import { assertMentions, itOnBothPaths, textSql, useValueRig, WRITE_PATHS, type ValueRig } from './value-rig';

/** Loads all the cases at once: each has a column, and each of its values a row in which the other columns are NULL. */
async function checkCases(rig: ValueRig, cases: FitCase[], around = (load: () => Promise<string>) => load()) {
  const cells = cases.flatMap(({ from, into, fits = [], refused = {} }, column) =>
    [
      ...fits.map((fit) => ({ value: [fit].flat()[0], shown: [fit].flat().at(-1), reason: undefined })),
      ...Object.entries(refused).flatMap(([reason, values]) =>
        values.map((value) => ({ value, reason, shown: undefined })),
      ),
    ].map((cell) => ({ ...cell, column, label: `${from} ${JSON.stringify(cell.value.slice(0, 50))} into ${into}` })),
  );
  const rows = cells.map(({ column, value }, id) => `(${id}, ${column}, ${textSql(value)})`);
  const fields = cases.map(({ from }, column) => `if(place = ${column}, value, NULL)::${from} AS v${column}`);
  const source = await rig.parquet(`SELECT id, ${fields.join()} FROM (VALUES ${rows.join()}) AS v(id, place, value)`);
  await rig.table(`id INT, ${cases.map(({ into }, column) => `v${column} ${into}`).join()}`);

  const summary = await around(() => rig.load(source, { maxRejected: cells.length }));
  const rejectedFile = /see (.*\.parquet)/.exec(summary)?.[1];
  const reasons = new Map(rejectedFile ? await rig.workbench.sql(`SELECT id, _reason FROM '${rejectedFile}'`) : []);
  const reads = cases.map(({ read = 'v' }, column) => read.replace(/\bv\b/, `v${column}`));
  const loaded = new Map((await rig.query(`SELECT id, ${reads.join()} FROM t`)).map(([id, ...row]) => [id, row]));

  const wrong = cells.flatMap(({ column, label, shown, reason }, id) => {
    const [row, given] = [loaded.get(String(id)), reasons.get(String(id)) as string | undefined];
    const isRight = reason
      ? !row && given?.startsWith(`v${column}: `) && given.includes(reason)
      : !given && row?.[column] === shown && row.filter((value) => value !== null).length === 1;
    return isRight ? [] : [`${label}: ${given ?? `loaded as ${row?.[column]}`}`];
  });
  assert.deepEqual(wrong, []);
}

/** Numbers of one DECIMAL type or as text, for a column of another. Whole-number arithmetic tells which fit. */
const decimalCases = fc
  .record({ scale: fc.nat(12), intoScale: fc.nat(12), whole: fc.nat(12), unsigned: fc.boolean(), asText: fc.boolean() })
  .filter(({ intoScale, whole }) => intoScale + whole > 0)
  .chain(({ scale, intoScale, whole, unsigned, asText }) => {
    const [unit, intoUnit] = [10n ** BigInt(scale), 10n ** BigInt(intoScale)];
    const limit = 10n ** BigInt(whole) * unit;
    const number = fc
      .tuple(fc.constantFrom(0n, limit, -limit), fc.bigInt({ min: -11n, max: 11n }), fc.nat(scale + 1))
      .map(([near, steps, size]) => near + steps * 10n ** BigInt(size));
    const fits = (units: bigint) =>
      (units * intoUnit) % unit === 0n && units < limit && units > (unsigned ? -1n : -limit);
    return fc.array(number, { minLength: 6 }).map((numbers): FitCase => ({
      from: asText ? 'VARCHAR' : `DECIMAL(${scale + 13},${scale})`,
      into: `DECIMAL(${whole + intoScale},${intoScale})${unsigned ? ' UNSIGNED' : ''}`,
      fits: numbers
        .filter(fits)
        .map((units) => [decimalText(units, scale), decimalText((units * intoUnit) / unit, intoScale)]),
      refused: { 'the value': numbers.filter((units) => !fits(units)).map((units) => decimalText(units, scale)) },
    }));
  });

const SERVER_MODES = {
  mysql: ['', 'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,TIME_TRUNCATE_FRACTIONAL,TRADITIONAL'],
  mariadb: ['', 'ORACLE,EMPTY_STRING_IS_NULL,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,TIME_ROUND_FRACTIONAL'],
};

describeOnServers('A value and an existing column', (server) => {
  const rig = useValueRig(server);
  const applying = (cases: FitCase[]) => cases.filter(({ only = server.flavor }) => only === server.flavor);

  for (const [group, cases] of Object.entries(FIT_CASES))
    itOnBothPaths(server, `${group}: arrives exactly or is set aside`, () => checkCases(rig, applying(cases)));

  for (const mode of SERVER_MODES[server.flavor])
    it(`is the same on a latin1 server in another zone, with no notes and the sql_mode '${mode}'`, async () => {
      const cases = applying([...FIT_CASES.text, ...FIT_CASES['ENUM and SET'], ...FIT_CASES['dates and times']]);
      const globals = { sql_mode: mode, sql_notes: 0, character_set_server: 'latin1', time_zone: '-08:00' };
      for (const path of Object.values(WRITE_PATHS))
        await checkCases(rig, cases, (load) => server.withGlobals({ ...globals, ...path }, load));
    });

  it('arrives if and only if it fits, for random decimals', async function () {
    this.timeout(propertyTimeLimit);
    const property = fc.asyncProperty(fc.array(decimalCases, { minLength: 5 }), (cases) => checkCases(rig, cases));
    await fc.assert(property, { ...PROPERTY_RUNS, numRuns: Math.ceil(PROPERTY_RUNS.numRuns / 3) });
  });

  itOnBothPaths(server, 'never gets a warning or fails to verify, for any type in any column', async function () {
    this.timeout(propertyTimeLimit);
    const columns = [...new Set(applying(Object.values(FIT_CASES).flat()).map(({ into }) => into))];
    const sources = types.chain(({ type, values }) => fc.tuple(fc.constant(type), fc.array(values, { minLength: 8 })));
    const losses = fc.constantFrom<Loss[]>(['null'], ['round', 'null'], ['cut', 'null']);
    const property = fc.asyncProperty(sources, losses, async ([type, values], allowed) => {
      await rig.table(columns.map((into, place) => `v${place} ${into}`).join());
      const source = await rig.parquet(`SELECT unnest([${values.map(({ sql }) => sql)}]::${type}[]) AS v`);
      const map = columns.map((_, place) => `v|v${place}`).join();
      const allow = Object.fromEntries(columns.map((_, place) => [`v${place}`, allowed]));
      assertMentions(await rig.load(source, { map, allow }), `Verified: ${values.length} rows`);
    });
    await fc.assert(property, { ...PROPERTY_RUNS, numRuns: Math.ceil(PROPERTY_RUNS.numRuns / 5) });
  });

  it('is refused with its file, row, column, value and remedies', async () => {
    await rig.table('price DECIMAL(5,2), code VARCHAR(3) NOT NULL, seen TIMESTAMP NULL, flags BIT(2)');
    const source =
      await rig.parquet(`FROM (VALUES (1.000, 'a', DATE '2020-01-01', 1), (1.239, 'long', DATE '2200-01-01', 1),
      (1.001, NULL, NULL, 4)) AS v(price, code, seen, flags)`);
    assertMentions(
      await rig.refusal(source),
      '2 rows would not arrive in t unchanged, so nothing was written.',
      /Column price \(decimal\(5,2\)\): 1\.239 in source-\d+\.parquet, row 2 has more than 2 decimal places \(and 1 more like it\)\..*--evolve.*--allow price=round/,
      /Column code \(varchar\(3\)\): "long" in .*, row 2 is longer than 3 characters.*--allow code=cut\.\n/,
      /Column code .*: NULL in .*, row 3 is not allowed/,
      /Column seen .*: 2200-01-01 in .*use a DATETIME column/,
      /Column flags .*: 4 in .*To load it, correct the value/,
      '--max-rejected 2',
    );
  });
});
