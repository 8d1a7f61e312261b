import fc from 'fast-check';
import { hexOf, textSql } from './value-rig';

export const PROPERTY_RUNS = {
  numRuns: Number(process.env.LAKEDECK_TEST_RUNS ?? 15),
  seed: Number(process.env.LAKEDECK_TEST_SEED ?? 1),
  // Shrinking would take a transfer for each step.
  endOnFailure: true,
};
export const propertyTimeLimit = 60_000 + PROPERTY_RUNS.numRuns * 2000;

/** A value in DuckDB's SQL, and what MySQL must hold for it. Neither comes from the product, or from DuckDB. */
interface Value {
  sql: string;
  expected: unknown;
}

export interface RandomType {
  type: string;
  values: fc.Arbitrary<Value>;
  /** MySQL's SQL for a stored value, and how its text becomes comparable with `expected`. */
  read: (column: string) => string;
  parse: (text: string) => unknown;
}

const plain = (type: string, texts: fc.Arbitrary<string>, suffix = ''): RandomType => ({
  type,
  values: texts.map((text) => ({ sql: `'${text}${suffix}'::${type}`, expected: text })),
  read: (column) => column,
  parse: String,
});

const between = (min: bigint, max: bigint) => fc.oneof(fc.constantFrom(min, max, 0n), fc.bigInt({ min, max }));

const integers = Object.entries({ TINYINT: 8n, SMALLINT: 16n, INTEGER: 32n, BIGINT: 64n }).flatMap(([type, bits]) => [
  plain(type, between(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n).map(String)),
  plain(`U${type}`, between(0n, 2n ** bits - 1n).map(String)),
]);

export function decimalText(units: bigint, scale: number): string {
  const digits = String(units < 0 ? -units : units).padStart(scale + 1, '0');
  return (units < 0 ? '-' : '') + (scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}

function decimal(precision: number, scale: number): RandomType {
  const largest = 10n ** BigInt(precision) - 1n;
  const texts = between(-largest, largest).map((units) => decimalText(units, scale));
  return plain(`DECIMAL(${precision},${scale})`, texts);
}

const powersOfTwo = (min: number, max: number) => fc.integer({ min, max }).map((exponent) => 2 ** exponent);
const FINITE = { noNaN: true, noDefaultInfinity: true };
const doubles = fc.oneof(
  fc.double(FINITE),
  powersOfTwo(-1074, 1023),
  fc.constantFrom(Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE, 2.2250738585072014e-308, 0.1 + 0.2, 1e23),
);
const floats = fc.oneof(
  fc.float(FINITE),
  powersOfTwo(-149, 127),
  fc.constantFrom(3.4028234663852886e38, -3.4028234663852886e38, 7.038531e-26, 0.1, 16777215).map(Math.fround),
);

/** Adding 0 drops the sign of a zero, which MySQL does not promise to keep. */
const float = (type: string, numbers: fc.Arbitrary<number>): RandomType => ({
  type,
  values: numbers.map((number) => ({
    sql: `'${Object.is(number, -0) ? '-0.0' : number}'::DOUBLE::${type}`,
    expected: number + 0,
  })),
  read: (column) => `${column} + 0e0`,
  parse: (text) => Number(text) + 0,
});

const AWKWARD = ['', 'NULL', 'null', '\\N', '\\', '"', "'", ',', ' ', '\t', '\r', '\n', '\r\n', '\0', '\x1a', '\ufeff'];
const fragments = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.constantFrom('é', '数', '😀', '?', '#', '),(', '",', '"\n', '\uffff', 'NaN'),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const texts = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.array(fragments, { maxLength: 5 }).map((parts) => parts.join('')),
);

const stored = <T extends string | Uint8Array>(type: string, values: fc.Arbitrary<T>, sql: (value: T) => string) => ({
  type,
  values: values.map((value) => ({ sql: sql(value), expected: hexOf(value) })),
  read: (column: string) => `HEX(${column})`,
  parse: String,
});

const [FIRST, LAST] = [new Date('0001-01-01T00:00:00Z'), new Date('9999-12-31T23:59:59.999Z')];
const moments = (min = FIRST, max = LAST) =>
  fc
    .tuple(fc.oneof(fc.constantFrom(min, max), fc.date({ min, max, noInvalidDate: true })), fc.nat(999))
    .map(([date, micros]) => date.toISOString().slice(0, -1).replace('T', ' ') + String(micros).padStart(3, '0'));

/** Whole numbers become text, so that JSON.parse can't round them. */
const parseJson = (text: string): unknown =>
  JSON.parse(
    text.replace(/"(?:[^"\\]|\\.)*"|-?\d[-+.\de]*/g, (token) => (/^-?\d+$/.test(token) ? `"${token}"` : token)),
  );

const nested = (type: string, values: fc.Arbitrary<Value>): RandomType => ({
  type,
  values: values.map(({ sql, expected }) => ({ sql: `${sql}::${type}`, expected })),
  read: (column) => `CONVERT(${column} USING utf8mb4)`,
  parse: parseJson,
});

const longs = between(-(2n ** 63n), 2n ** 63n - 1n);
const listOf = (items: fc.Arbitrary<Value>) =>
  fc.array(fc.option(items), { maxLength: 3 }).map((list) => ({
    sql: `[${list.map((item) => item?.sql ?? 'NULL').join(', ')}]`,
    expected: list.map((item) => item && item.expected),
  }));

const anyType: fc.Arbitrary<RandomType> = fc.oneof(
  fc.constantFrom(...integers, plain('BOOLEAN', fc.constantFrom('0', '1'))),
  fc.integer({ min: 1, max: 38 }).chain((precision) => fc.nat(precision).map((scale) => decimal(precision, scale))),
  fc.constantFrom(float('FLOAT', floats), float('DOUBLE', doubles)),
  fc.constant(stored('VARCHAR', texts, textSql)),
  fc.constantFrom<RandomType>(
    stored('BLOB', fc.uint8Array({ maxLength: 12 }), (bytes) => `unhex('${hexOf(bytes)}')`),
    plain('UUID', fc.uuid()),
  ),
  fc.constantFrom(
    plain(
      'DATE',
      moments().map((moment) => moment.slice(0, 10)),
    ),
    plain(
      'TIME',
      moments().map((moment) => moment.slice(11)),
    ),
    plain(
      'TIME_NS',
      moments().map((moment) => moment.slice(11)),
    ),
    plain('TIMESTAMP', moments()),
    plain('TIMESTAMPTZ', moments(), '+00'),
    plain(
      'TIMESTAMP_MS',
      moments().map((moment) => `${moment.slice(0, -3)}000`),
    ),
    plain('TIMESTAMP_NS', moments(new Date('1678-01-01'), new Date('2262-01-01'))),
  ),
  fc.constantFrom(
    nested('VARCHAR[]', listOf(texts.map((text) => ({ sql: textSql(text), expected: text })))),
    nested(
      'DOUBLE[][]',
      listOf(listOf(doubles.map((number) => ({ sql: `'${number}'::DOUBLE`, expected: number + 0 })))),
    ),
    nested(
      'STRUCT(id BIGINT, "a b" MAP(VARCHAR, BOOLEAN))',
      fc.tuple(longs, texts, fc.boolean()).map(([id, key, flag]) => ({
        sql: `{'id': ${id}, 'a b': MAP {${textSql(key)}: ${flag}}}`,
        expected: { id: String(id), 'a b': { [key]: flag } },
      })),
    ),
  ),
);

/** A failure's report shows a type by its name. */
export const types = anyType.map((type) => ({ ...type, [fc.toStringMethod]: () => type.type }));

const ODD_NAMES = [
  'order',
  'a b',
  ' lead',
  'a`b',
  "it's",
  '"',
  '\\',
  '?',
  ':a',
  '@v0',
  'a.b',
  'a,b',
  'a|b',
  '名前',
  'é',
];
const CLASHING_NAMES = [
  'c0',
  'c1',
  'f0',
  'file_at',
  'row_at',
  'file_row_number',
  'filename',
  'NULL',
  '1',
  'a\nb',
  '$&',
];
export const columnNames = fc.constantFrom(...ODD_NAMES, ...CLASHING_NAMES, 'x'.repeat(64));
