import type { Flavor } from '../../scripts/servers/mysql';

/** Values of one source type, each as text that DuckDB casts to it, and what becomes of them in one column. */
export interface FitCase {
  from: string;
  into: string;
  /** A value that the server shows in another form comes with that form. */
  fits?: (string | [value: string, shown: string])[];
  /** By words of the reason. */
  refused?: Record<string, string[]>;
  only?: Flavor;
  /** SQL that shows the column `v`. */
  read?: string;
}

const RANGE = 'out of range';
const UUID = '123e4567-e89b-12d3-a456-426614174000';
const nines = (count: number): string => '9'.repeat(count);
const nest = (depth: number): string => `${'['.repeat(depth)}1${']'.repeat(depth)}`;

function wholeNumbers(into: string, min: bigint, max: bigint): FitCase[] {
  const [fits, outside] = [[min, max].map(String), [min - 1n, max + 1n].map(String)];
  const sources = max < 2n ** 62n ? ['BIGINT', 'DECIMAL(38,2)', 'VARCHAR', 'DOUBLE'] : ['DECIMAL(38,2)', 'VARCHAR'];
  return sources.map((from) => ({ from, into, fits, refused: { [RANGE]: outside }, read: 'v + 0' }));
}

// prettier-ignore
export const FIT_CASES: Record<string, FitCase[]> = {
  'whole numbers': [
    ...Object.entries({ TINYINT: 8n, SMALLINT: 16n, MEDIUMINT: 24n, INT: 32n, BIGINT: 64n }).flatMap(([into, bits]) => [
      ...wholeNumbers(into, -(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n),
      ...wholeNumbers(`${into} UNSIGNED`, 0n, 2n ** bits - 1n),
    ]),
    ...wholeNumbers('INT(4) ZEROFILL', 0n, 2n ** 32n - 1n),
    ...wholeNumbers('BIT(3)', 0n, 7n),
    ...wholeNumbers('BIT(64)', 0n, 2n ** 64n - 1n),
    ...wholeNumbers('YEAR', 1901n, 2155n),
    { from: 'INTEGER', into: 'YEAR', refused: { [RANGE]: ['24'] } },
    { from: 'UBIGINT', into: 'BIGINT', fits: ['9223372036854775807'], refused: { [RANGE]: ['9223372036854775808'] } },
    { from: 'TINYINT', into: 'BIGINT UNSIGNED', fits: ['127'], refused: { [RANGE]: ['-1'] } },
    { from: 'BOOLEAN', into: 'BIT(1)', fits: ['0', '1'], read: 'v + 0' },
    { from: 'BOOLEAN', into: 'YEAR', refused: { [RANGE]: ['1'] } },
    { from: 'DECIMAL(2,2)', into: 'INT', fits: ['0'], refused: { 'not a whole number': ['0.5', '-0.01'] } },
    { from: 'FLOAT', into: 'INT', fits: ['16777216', ['-0.0', '0']], refused: { 'not a whole number': ['0.5'], NaN: ['nan', 'inf'], [RANGE]: ['2147483648'] } },
    { from: 'DOUBLE', into: 'BIGINT', fits: ['-9223372036854775808', '9223372036854774784'], refused: { [RANGE]: ['9223372036854775808', '1e300'] } },
    { from: 'VARCHAR', into: 'INT', fits: [['7.00', '7'], ['-0', '0']], refused: { 'not a plain number': ['', '007', ' 7', '7 ', '7a', '0x7', '1e2', '7\n'], 'not a whole number': ['7.5'], [RANGE]: [nines(50)] } },
    { from: 'DATE', into: 'INT', refused: { 'does not convert': ['2024-01-31'] } },
  ],
  decimals: [
    { from: 'DECIMAL(10,4)', into: 'DECIMAL(5,2)', fits: ['999.99', '-999.99', '0.00'], refused: { '2 decimal places': ['1.239', '-0.0001'], [RANGE]: ['1000', '-1000'] } },
    { from: 'DECIMAL(4,2)', into: 'DECIMAL(4,2) UNSIGNED', fits: ['0.01'], refused: { [RANGE]: ['-0.01'] } },
    { from: 'DECIMAL(4,2)', into: 'DECIMAL(6,2) ZEROFILL', fits: [['1.5', '0001.50'], ['0', '0000.00']] },
    { from: 'DECIMAL(4,2)', into: 'DECIMAL(2,2)', fits: ['0.99', '-0.99'], refused: { [RANGE]: ['1', '-1'] } },
    { from: 'DECIMAL(38,38)', into: 'DECIMAL(65,30)', fits: [`0.${nines(30)}`], refused: { '30 decimal places': [`0.${nines(31)}`] } },
    { from: 'DECIMAL(38,0)', into: 'DECIMAL(65,30)', fits: [[nines(35), `${nines(35)}.${'0'.repeat(30)}`]], refused: { [RANGE]: [nines(36)] } },
    { from: 'DECIMAL(38,0)', into: 'DECIMAL(65,0)', fits: [`-${nines(38)}`] },
    { from: 'BIGINT', into: 'DECIMAL(5,2)', fits: [['999', '999.00']], refused: { [RANGE]: ['1000'] } },
    { from: 'VARCHAR', into: 'DECIMAL(65,30)', fits: [`-${nines(35)}.${nines(30)}`], refused: { [RANGE]: [nines(36)], '30 decimal places': [`0.${nines(31)}`] } },
    { from: 'VARCHAR', into: 'DECIMAL(2,2) UNSIGNED', fits: ['0.10', ['0.5000', '0.50'], ['-0.00', '0.00']], refused: { [RANGE]: ['1', '-0.01'] } },
    { from: 'DOUBLE', into: 'DECIMAL(5,2)', fits: ['0.10', '-999.99'], refused: { '2 decimal places': ['0.30000000000000004', '1e-300'], [RANGE]: ['1000'], NaN: ['-inf'] } },
    { from: 'DOUBLE', into: 'DECIMAL(5,2) UNSIGNED', fits: [['-0.0', '0.00']], refused: { [RANGE]: ['-0.01'] } },
    { from: 'DOUBLE', into: 'DECIMAL(40,10)', fits: [['1e-10', '0.0000000001'], ['2.4178516392292583e24', '2417851639229258300000000.0000000000']] },
    { from: 'DOUBLE', into: 'DECIMAL(65,0)', fits: ['2417851639229258349412352'] },
    { from: 'FLOAT', into: 'DECIMAL(12,10)', fits: ['0.1000000000'] },
  ],
  floats: [
    { from: 'DOUBLE', into: 'FLOAT', fits: ['0.5', '3.4028234663852886e38', '1.401298464324817e-45'], refused: { 'more digits': ['0.1', '1e-50'], [RANGE]: ['1e39'], NaN: ['nan'] }, read: 'v + 0e0' },
    { from: 'FLOAT', into: 'DOUBLE', fits: [['0.1', '0.10000000149011612'], '2.4178516392292583e24'], refused: { NaN: ['nan', 'inf', '-inf'] } },
    { from: 'DOUBLE', into: 'DOUBLE UNSIGNED', fits: ['0', '5e-324'], refused: { [RANGE]: ['-5e-324'] } },
    { from: 'DOUBLE', into: 'DOUBLE(5,2)', fits: ['999.99', '-999.99', '0.10', '1.14'], refused: { '2 decimal places': ['1.005'], [RANGE]: ['1000'] } },
    { from: 'FLOAT', into: 'FLOAT(5,2)', fits: ['999.99', '-999.99', '99.99', '0.10'], refused: { '2 decimal places': ['1.005'], [RANGE]: ['1000'] } },
    { from: 'FLOAT', into: 'FLOAT(4,2)', fits: ['99.99'] },
    { from: 'FLOAT', into: 'FLOAT(3,2)', fits: ['9.99'] },
    { from: 'FLOAT', into: 'FLOAT(3,1)', fits: ['99.9', '-99.9'] },
    { from: 'DECIMAL(9,3)', into: 'FLOAT(7,2)', fits: ['12345.67'], refused: { '2 decimal places': ['1.001'] } },
    { from: 'INTEGER', into: 'FLOAT', fits: ['16777216'], refused: { 'more digits': ['16777217', '2147483647'] }, read: 'v + 0e0' },
    { from: 'BIGINT', into: 'DOUBLE', fits: [['9007199254740992', '9.007199254740992e15']], refused: { 'more digits': ['9007199254740993', '9223372036854775807'] } },
    { from: 'DECIMAL(38,18)', into: 'DOUBLE', fits: ['0.1', '0', '100'], refused: { 'more digits': ['0.100000000000000001'] } },
    { from: 'VARCHAR', into: 'DOUBLE', fits: ['1e300', ['1.50', '1.5'], '2.4178516392292583e24'], refused: { 'not a plain number': ['NaN', '', '1,5'], [RANGE]: ['1e999'], 'more digits': ['1e-999', '9007199254740993'] } },
    { from: 'BOOLEAN', into: 'DOUBLE', fits: ['1'] },
  ],
  text: [
    { from: 'VARCHAR', into: 'VARCHAR(3)', fits: ['', 'a  ', '😀😀😀', 'e\u0301e'], refused: { 'longer than 3 characters': ['abcd', 'abc ', 'e\u0301e\u0301'] } },
    { from: 'VARCHAR', into: 'CHAR(3)', fits: ['', ' a', 'a\t', 'a\0', '😀😀😀'], refused: { 'ends in a space': ['a ', ' '], 'longer than 3': ['abcd'] } },
    { from: 'VARCHAR', into: 'CHAR(0)', fits: [''], refused: { 'longer than 0': ['a'] } },
    { from: 'VARCHAR', into: 'TINYTEXT', fits: ['a'.repeat(255), '数'.repeat(85), 'a '], refused: { 'longer than 255 bytes': ['a'.repeat(256), 'é'.repeat(128)] } },
    { from: 'VARCHAR', into: 'TEXT', fits: ['a'.repeat(65535)], refused: { 'longer than 65,535 bytes': [`${'a'.repeat(65534)}é`] } },
    { from: 'VARCHAR', into: 'MEDIUMTEXT', fits: ['é'.repeat(40000)] },
    { from: 'BLOB', into: 'VARCHAR(3)', fits: [['\\xC3\\xA9', 'é']], refused: { 'not UTF-8': ['\\xFF', '\\xED\\xA0\\x80'] } },
    { from: 'BIGINT', into: 'VARCHAR(3)', fits: ['-12'], refused: { 'longer than 3': ['1234'] } },
    { from: 'DECIMAL(2,2)', into: 'VARCHAR(9)', fits: ['-0.50'] },
    { from: 'BOOLEAN', into: 'VARCHAR(4)', fits: ['true'], refused: { 'longer than 4': ['false'] } },
    { from: 'TIMESTAMP_NS', into: 'VARCHAR(40)', fits: ['2024-01-31 12:00:00.123456789'] },
    { from: 'DOUBLE', into: 'VARCHAR(40)', fits: ['nan', '-0.0'] },
    { from: 'INTERVAL', into: 'VARCHAR(40)', fits: ['2 days 00:00:01.5'] },
    { from: 'DOUBLE[]', into: 'TEXT', fits: [['[0.30000000000000004, nan]', '[0.30000000000000004,"NaN"]']] },
  ],
  'character sets': [
    { from: 'VARCHAR', into: 'VARCHAR(3) CHARACTER SET latin1', fits: ['é€?', '\0\n"'], refused: { 'latin1 lacks': ['数', 'ł', '\u0080', '😀'] } },
    { from: 'VARCHAR', into: 'VARCHAR(3) CHARACTER SET ascii', fits: ['a\\\x7f'], refused: { 'ascii lacks': ['é'] } },
    { from: 'VARCHAR', into: 'VARCHAR(3) CHARACTER SET utf8mb3', fits: ['数\uffff'], refused: { 'utf8mb3 lacks': ['😀'] } },
    { from: 'VARCHAR', into: 'VARCHAR(3) CHARACTER SET gbk', fits: ['数据\\', '乗'], refused: { 'gbk lacks': ['😀', '한'] } },
    { from: 'VARCHAR', into: 'VARCHAR(3) CHARACTER SET utf16', fits: ['😀😀😀', 'a'] },
    { from: 'VARCHAR', into: 'VARCHAR(3) CHARACTER SET ucs2', fits: ['数'], refused: { 'ucs2 lacks': ['😀'] } },
    { from: 'VARCHAR', into: 'CHAR(3) CHARACTER SET utf32', fits: ['😀a'], refused: { 'ends in a space': ['a '] } },
    { from: 'VARCHAR', into: 'TINYTEXT CHARACTER SET latin1', fits: ['é'.repeat(255)], refused: { '255 bytes': ['é'.repeat(256)] } },
    { from: 'VARCHAR', into: 'TINYTEXT CHARACTER SET gbk', fits: ['a'.repeat(255), `a${'数'.repeat(127)}`], refused: { '255 bytes': ['数'.repeat(128)] } },
    { from: 'VARCHAR', into: 'TINYTEXT CHARACTER SET utf16', fits: ['数'.repeat(127), '😀'.repeat(63)], refused: { '255 bytes': ['a'.repeat(128), '😀'.repeat(64)] } },
  ],
  'ENUM and SET': [
    { from: 'VARCHAR', into: String.raw`ENUM('A', 'é', 'it''s', 'a\\b', 'x,y', '', 'NULL', 'a\nb')`, fits: ['A', 'é', "it's", 'a\\b', 'x,y', '', 'NULL', 'a\nb'], refused: { members: ['a', 'e', 'A ', '1', 'B'] } },
    { from: 'VARCHAR', into: "ENUM('a', 'A')", fits: ['a'], refused: { members: ['A'] } },
    { from: 'VARCHAR', into: "ENUM('a', 'A') COLLATE utf8mb4_bin", fits: ['a', 'A'] },
    { from: 'INTEGER', into: "ENUM('2', '1', '0')", fits: ['1', '2', '0'], refused: { members: ['3'] } },
    { from: 'VARCHAR', into: "ENUM('é') CHARACTER SET latin1", fits: ['é'] },
    { from: 'VARCHAR', into: "SET('b', 'a', '1')", fits: ['', 'a', 'b,a', '1'], refused: { members: ['a,b', 'a,a', 'A', 'c', '2', 'b,', ','] } },
  ],
  bytes: [
    { from: 'BLOB', into: 'BINARY(2)', fits: [['\\x00\\xFF', '00FF'], ['a ', '6120']], refused: { 'shorter than 2': ['a', ''], 'longer than 2': ['abc'] }, read: 'HEX(v)' },
    { from: 'BLOB', into: 'VARBINARY(2)', fits: ['', ['\\x00', '00']], refused: { 'longer than 2': ['ab\\x00'] }, read: 'HEX(v)' },
    { from: 'BLOB', into: 'TINYBLOB', fits: ['a'.repeat(255)], refused: { 'longer than 255': ['a'.repeat(256)] } },
    { from: 'BLOB', into: 'BLOB', fits: ['a'.repeat(65535)], refused: { 'longer than 65,535': ['a'.repeat(65536)] } },
    { from: 'VARCHAR', into: 'VARBINARY(2)', fits: ['é'], refused: { 'longer than 2': ['数'] } },
    { from: 'UUID', into: 'BINARY(16)', fits: [[UUID, UUID.replaceAll('-', '')]], read: 'LOWER(HEX(v))' },
    { from: 'UUID', into: 'CHAR(36) CHARACTER SET ascii', fits: [UUID] },
    { from: 'UUID', into: 'UUID', only: 'mariadb', fits: [UUID, 'ffffffff-ffff-ffff-ffff-ffffffffffff'], refused: { 'MariaDB refuses': ['00000000-0000-8000-0100-000000000000'] } },
    { from: 'VARCHAR', into: 'UUID', only: 'mariadb', fits: [UUID], refused: { 'not a UUID': [UUID.toUpperCase(), 'abc'] } },
    { from: 'GEOMETRY', into: 'BLOB', fits: [['POINT (1 2)', '0101000000000000000000F03F0000000000000040']], read: 'HEX(v)' },
  ],
  JSON: [
    { from: 'VARCHAR', into: 'JSON', fits: ['null', '"NaN, ]"', '{"a": {"a": 1}, "a]": [{"b": 1}, {"b": 2}]}', '"é😀\\u0000"', '[18446744073709551615, -9223372036854775808, 0.123456789012345, 1e22]', nest(31)], refused: { 'not valid JSON': ['', 'abc', 'NaN', '[Infinity]', '[1,]', "{'a': 1}", '"\\ud800"', '1, 2'], 'nested more than': [nest(101)] } },
    { from: 'VARCHAR', into: 'JSON', only: 'mysql', fits: [['{"b":1.50, "a":1E2}', '{"a": 100.0, "b": 1.5}'], nest(100)], refused: { 'repeats a key': ['{"a": 1, "a": 2}', '[{"x": {"a": 1, "\\u0061": 2}}]'], 'may round': ['18446744073709551616', '[123456789.123456789]', '1e-23', '1e999', '1e-99999999999'] } },
    { from: 'VARCHAR', into: 'JSON', only: 'mariadb', fits: ['{"a":1,  "a":2}', '[18446744073709551616, 123456789.123456789]'], refused: { 'nested more than': [nest(32)] } },
    { from: 'DOUBLE[]', into: 'JSON', fits: [['[0.5]', '0.5'], ['[nan]', '"NaN"']], read: "JSON_EXTRACT(v, '$[0]')" },
    { from: 'DECIMAL(30,2)[]', into: 'JSON', only: 'mysql', fits: ['[1.25]'], refused: { 'may round': ['[1234567890123456789.25]'] } },
    { from: 'DECIMAL(30,2)[]', into: 'JSON', only: 'mariadb', fits: ['[1234567890123456789.25]'] },
    { from: 'BIGINT', into: 'JSON', fits: ['9007199254740993'] },
    { from: 'DOUBLE', into: 'JSON', fits: ['0.5'] },
    { from: 'DATE', into: 'JSON', fits: [['2024-01-31', '"2024-01-31"']] },
    { from: 'JSON', into: 'JSON', fits: ['{"a": [1]}'] },
  ],
  'dates and times': [
    { from: 'DATE', into: 'DATE', fits: ['0001-01-01', '1582-10-10', '9999-12-31'], refused: { outside: ['10000-01-01', '0001-12-31 (BC)', 'infinity'] } },
    { from: 'DATE', into: 'DATETIME', fits: [['0069-01-31', '0069-01-31 00:00:00']], refused: { outside: ['5000000-01-01', '-infinity'] } },
    { from: 'DATE', into: 'TIMESTAMP NULL', fits: [['1970-01-02', '1970-01-02 00:00:00']], refused: { outside: ['1970-01-01'] } },
    { from: 'TIMESTAMP', into: 'DATE', fits: ['1969-12-31'], refused: { 'time of day': ['2024-01-31 00:00:00.000001', '1969-12-31 12:00:00'] } },
    { from: 'TIMESTAMP', into: 'DATETIME', fits: ['1969-12-31 23:59:59'], refused: { 'digits of a second': ['1969-12-31 23:59:59.5'], outside: ['10000-01-01', 'infinity'] } },
    { from: 'TIMESTAMP', into: 'DATETIME(3)', fits: ['9999-12-31 23:59:59.999'], refused: { '3 digits': ['2024-01-31 12:00:00.0001'] } },
    { from: 'TIMESTAMP', into: 'TIMESTAMP(6) NULL', fits: ['1970-01-01 00:00:01.000000', '2038-01-19 03:14:07.999999'], refused: { outside: ['1970-01-01 00:00:00.999999', '2106-02-08'] } },
    { from: 'TIMESTAMPTZ', into: 'DATETIME', fits: [['2024-01-31 12:00:00+05:30', '2024-01-31 06:30:00']] },
    { from: 'TIMESTAMP_NS', into: 'DATETIME(6)', fits: ['1969-12-31 23:59:59.999999'], refused: { '6 digits': ['2024-01-31 12:00:00.000000001', '1969-12-31 23:59:59.999999999'], outside: ['infinity'] } },
    { from: 'TIME', into: 'TIME(1)', fits: ['23:59:59.9', '24:00:00.0'], refused: { 'of a second': ['12:00:00.01'] } },
    { from: 'TIME_NS', into: 'TIME(6)', fits: ['00:00:00.000001'], refused: { '6 digits': ['00:00:00.000000001'] } },
    { from: 'TIMETZ', into: 'TIME', fits: [['12:00:00+00', '12:00:00']] },
    { from: 'TIMESTAMP', into: 'TIME', refused: { 'does not convert': ['2024-01-31 12:00:00'] } },
    { from: 'BIGINT', into: 'DATETIME', refused: { 'does not convert': ['20240131'] } },
    { from: 'VARCHAR', into: 'DATE', fits: ['2024-02-29', ['2024-01-31T00:00:00', '2024-01-31']], refused: { 'not a real date': ['2023-02-29', '0000-00-00'], 'not a date such as': ['01/02/2024', '24-01-31', ''], 'time of day': ['2024-01-31 12:00'] } },
    { from: 'VARCHAR', into: 'DATETIME(6)', fits: [['2024-01-31T12:00:00.123456000+01:00', '2024-01-31 11:00:00.123456']], refused: { '6 digits': ['2024-01-31 12:00:00.1234567'], 'not a date such as': ['2024-01-31 23:59:60', '2024-01-31 12:00:00+99'] } },
    { from: 'VARCHAR', into: 'TIME', fits: [['12:30', '12:30:00']], refused: { 'not a time': ['1230', '12:60:00'], 'of a second': ['12:00:00.5'] } },
  ],
};
