import { quoteText } from '../sql/quote';
import type { Query } from './query';

const SAMPLE_ROWS = 2000;
const WHOLE = '-?(0|[1-9][0-9]*)';
const MOMENT = String.raw`\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):\d\d(:[0-5]\d(\.\d{1,6})?)?`;

/** A way to read text as another type. */
interface Reading {
  /** True for a value that converts without loss. */
  fits(text: string): string;
  /** Aggregates over the column, for `type`. */
  measures?(text: string): string[];
  type(measures: number[]): string | undefined;
  prepare?(text: string): string;
}

const matches = (text: string, pattern: string): string => `regexp_full_match(${text}, ${quoteText(pattern)})`;

function castable(type: string, pattern: string): Reading {
  return { fits: (text) => `${matches(text, pattern)} AND TRY_CAST(${text} AS ${type}) IS NOT NULL`, type: () => type };
}

function decimal(point: '.' | ','): Reading {
  const part = (text: string, place: number): string => `length(split_part(ltrim(${text}, '-'), '${point}', ${place}))`;
  return {
    fits: (text) => matches(text, `${WHOLE}([${point}][0-9]+)?`),
    measures: (text) => [`max(${part(text, 1)})`, `max(${part(text, 2)})`, `count_if(${part(text, 2)} NOT IN (0, 3))`],
    type([digits = 0, scale = 0, notThousands = 0]): string | undefined {
      // 1,234 alone may be a thousand or a little over one.
      if (digits + scale > 38 || (point === ',' && notThousands === 0)) return undefined;
      return `DECIMAL(${digits + scale > 18 ? 38 : 18},${scale})`;
    },
    prepare: (text) => (point === '.' ? text : `replace(${text}, ',', '.')`),
  };
}

/** A number's digits without its sign, point, exponent and outer zeros. */
export function significand(number: string): string {
  return `trim(replace(regexp_extract(${number}::VARCHAR, '[0-9.]+'), '.', ''), '0')`;
}

/** Whether the nearest DOUBLE prints with the same digits. */
export function survivesAsDouble(text: string): string {
  return `(${significand(`TRY_CAST(${text} AS DOUBLE)`)} = ${significand(text)})`;
}

const double: Reading = {
  fits: (text) => `${matches(text, String.raw`${WHOLE}(\.[0-9]+)?([eE][-+]?[0-9]+)?`)} AND ${survivesAsDouble(text)}`,
  // 12E3 may be a product code; a number in this form has a point or a signed exponent.
  measures: (text) => [`count_if(regexp_matches(${text}, '[.]|[eE][-+]'))`],
  type: ([plainlyNumbers]) => (plainlyNumbers ? 'DOUBLE' : undefined),
};

/** In order of preference. */
const READINGS: Reading[] = [
  castable('BIGINT', WHOLE),
  decimal('.'),
  decimal(','),
  double,
  castable('BOOLEAN', '(?i)true|false'),
  castable('DATE', String.raw`\d{4}-\d\d-\d\d`),
  castable('TIMESTAMP', MOMENT),
  castable('TIMESTAMPTZ', String.raw`${MOMENT}(Z|[-+]\d\d(:?\d\d)?)`),
  castable('TIME', String.raw`\d\d:\d\d:\d\d(\.\d{1,6})?`),
];

export interface TypedText {
  sql: string;
  /** The same, for files that may change: it fails on a value that would not convert exactly. */
  guardedSql: string;
}

/**
 * Gives a text column a type only when every one of its values converts without loss. A sample rules most types out,
 * so the pass over all rows tests few. Columns are SQL expressions over `relation`; one that stays text gets nothing.
 */
export async function typeTextColumns(
  query: Query,
  relation: string,
  columns: string[],
): Promise<(TypedText | undefined)[]> {
  let trials = columns.flatMap((text) =>
    READINGS.map((reading) => ({ text, reading, seen: 0, measures: [] as number[] })),
  );
  const narrow = async (rows: string): Promise<void> => {
    if (trials.length === 0) return;
    const lists = trials.map(({ text, reading }) => {
      const figures = [
        `count_if(${text} IS NOT NULL AND (${reading.fits(text)}) IS NOT TRUE)`,
        `count(${text})`,
        ...(reading.measures?.(text) ?? []),
      ];
      return `array_to_string([${figures.map((figure) => `coalesce(${figure}, 0)`).join(', ')}], ' ')`;
    });
    const [row = []] = await query(`SELECT ${lists.join(', ')} FROM ${rows}`);
    trials = trials.flatMap((trial, place) => {
      const [misfits, seen = 0, ...measures] = (row[place] ?? '').split(' ').map(Number);
      return misfits === 0 ? [{ ...trial, seen, measures }] : [];
    });
  };
  await narrow(`(FROM ${relation} LIMIT ${SAMPLE_ROWS})`);

  // Usually the sample's first choice holds for all rows, and one pass settles it.
  const typed = new Map<string, TypedText>();
  let waiting = trials;
  while (waiting.length > 0) {
    const first = new Map(waiting.toReversed().map((trial) => [trial.text, trial]));
    trials = waiting.filter((trial) => trial.seen === 0 || first.get(trial.text) === trial);
    const tried = new Set(trials);
    await narrow(relation);
    for (const { text, reading, seen, measures } of trials) {
      const type = seen > 0 && !typed.has(text) ? reading.type(measures) : undefined;
      if (type) typed.set(text, typedText(text, reading, type));
    }
    waiting = waiting.filter((trial) => !tried.has(trial) && !typed.has(trial.text));
  }
  return columns.map((text) => typed.get(text));
}

function typedText(text: string, reading: Reading, type: string): TypedText {
  const prepared = reading.prepare?.(text) ?? text;
  const scale = /^DECIMAL\(\d+,(\d+)/.exec(type)?.[1];
  const fits = reading.fits(text) + (scale ? ` AND length(split_part(${prepared}, '.', 2)) <= ${scale}` : '');
  const problem = `${quoteText(`The files have changed, and this value is no ${type}; create the view again: `)} || ${text}`;
  const sql = `${prepared}::${type}`;
  return { sql, guardedSql: `CASE WHEN NOT (${fits}) THEN error(${problem}) ELSE ${sql} END` };
}
