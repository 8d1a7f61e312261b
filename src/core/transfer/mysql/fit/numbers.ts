import { floatText } from '../../../sql/export-sql';
import { digitsOf } from '../../value-type';
import type { ExactNumberType, FloatType } from '../column-type';
import type { Fitting } from './fitting';

const OUT_OF_RANGE = 'is out of range';
const NUMBER_TEXT = String.raw`-?(0|[1-9]\d*)(\.\d+)?`;
const tooManyDecimals = (scale: number): string =>
  scale ? `has more than ${scale} decimal places` : 'is not a whole number';

export function fitExactNumber(fit: Fitting, column: ExactNumberType): void {
  const { type } = fit;
  if (type.kind === 'float' || type.kind === 'double') {
    fitFloatToDigits(fit, column);
    return;
  }
  if (type.kind === 'text') {
    fitTextToDigits(fit, column);
    return;
  }
  const digits = digitsOf(type);
  if (!digits) {
    fit.refuse();
    return;
  }
  if (type.kind === 'boolean') fit.value = `${fit.value}::TINYINT`;
  let mayCarry = false;
  if (digits.scale > column.scale) {
    // With a digit to spare for the carry; DuckDB has no wider decimal than 38.
    const rounded = `TRY_CAST(${fit.value} AS DECIMAL(${Math.min(38, digits.whole + 1 + column.scale)}, ${column.scale}))`;
    const cut = `trunc(${fit.value}, ${column.scale})`;
    mayCarry = fit.repair(`${cut} = ${fit.value}`, tooManyDecimals(column.scale), { round: rounded, cut });
    if (!mayCarry) fit.value = cut;
  }
  const largest = 10n ** BigInt(digits.whole) - (mayCarry ? 0n : 1n);
  const own =
    type.kind === 'integer' ? type : type.kind === 'boolean' ? { min: 0n, max: 1n } : { min: -largest, max: largest };
  const { min, max } = wholeRange(column);
  const wholePart = type.kind === 'decimal' ? `TRY_CAST(trunc(${fit.value}) AS HUGEINT)` : fit.value;
  const bounds = [
    ...(own.min < min ? [column.unsigned ? `${fit.value} >= 0` : `${wholePart} >= ${min}`] : []),
    ...(own.max > max ? [`${wholePart} <= ${max}`] : []),
  ];
  if (bounds.length > 0) fit.require(bounds.join(' AND '), OUT_OF_RANGE, { widens: true });
}

function wholeRange({ range, whole, unsigned }: ExactNumberType): { min: bigint; max: bigint } {
  const max = 10n ** BigInt(whole) - 1n;
  return range ?? { min: unsigned ? 0n : -max, max };
}

/** A float fits where the digits that the column keeps read back as the same float: 0.1 fits DECIMAL(5,2). */
function fitFloatToDigits(fit: Fitting, column: ExactNumberType): void {
  requireFinite(fit);
  const original = fit.value;
  const fixed = (number: string): string => `printf('%.${column.scale}f', ${number}::DOUBLE)`;
  const nearest = (number: string): string => `TRY_CAST(${fixed(number)} AS ${fit.sourceType})`;
  const isExact = `${nearest(original)} = ${original}`;
  const changedBy = (loss: string): string =>
    `if(${isExact}, ${original}, ${nearest(`${loss}(${original}::DOUBLE, ${column.scale})`)})`;
  fit.repair(isExact, tooManyDecimals(column.scale), { round: changedBy('round'), cut: changedBy('trunc') });
  // Adding zero drops the sign of -0.0, so that equal keys have equal text.
  const kept = `(${fit.value} + 0)`;
  // The shortest digits are the ones that people mean; a whole number is written out in full.
  fit.value = column.scale ? floatText(kept, fit.sourceType) : fixed(kept);
  const { min, max } = wholeRange(column);
  const number = `${kept}::DOUBLE`;
  const above = column.range || column.unsigned ? `>= '${min}'` : `> '${min - 1n}'`;
  fit.require(`${number} ${above}::DOUBLE AND ${number} < '${max + 1n}'::DOUBLE`, OUT_OF_RANGE, { widens: true });
}

/** Only text that a number prints as: 007 is not 7. */
function fitTextToDigits(fit: Fitting, column: ExactNumberType): void {
  fit.require(fit.matches(NUMBER_TEXT), 'is not a plain number');
  const { scale, whole, range, unsigned } = column;
  const cut = String.raw`regexp_replace(${fit.value}, '(\.\d{${scale}})\d+', '\1')`;
  const holds = fit.matches(String.raw`-?\d+(\.\d{0,${scale}}0*)?`);
  const round = `if(${holds}, ${fit.value}, ${roundedText(fit.value, scale)})`;
  fit.repair(holds, tooManyDecimals(scale), { round, cut }, { widens: false });
  // One text for each number, so that 1.0 and 1.00 are found to be the same key.
  fit.value = String.raw`regexp_replace(regexp_replace(${fit.value}, '(\.\d*[1-9])0+$|\.0*$', '\1'), '^-0$', '0')`;
  const inRange = range
    ? `TRY_CAST(${fit.value} AS HUGEINT) BETWEEN ${range.min} AND ${range.max}`
    : fit.matches(String.raw`${unsigned ? '' : '-?'}0?\d{0,${whole}}(\.\d+)?`);
  fit.require(inRange, OUT_OF_RANGE);
}

/** Half away from zero, on the digits themselves, since a column may have more of them than DuckDB's DECIMAL. */
function roundedText(text: string, scale: number): string {
  const fraction = `split_part(${text}, '.', 2)`;
  const units = `TRY_CAST(ltrim(split_part(${text}, '.', 1), '-') || left(${fraction}, ${scale}) AS BIGNUM)`;
  const rounded = `(${units} + (${fraction}[${scale + 1}] >= '5')::INTEGER::BIGNUM)::VARCHAR`;
  const pointed = String.raw`regexp_replace(repeat('0', ${scale}) || ${rounded}, '^0*(\d+)(\d{${scale}})$', '\1.\2')`;
  return `if(prefix(${text}, '-'), '-', '') || ${pointed}`;
}

export function fitFloat(fit: Fitting, column: FloatType): void {
  const { type } = fit;
  const stored = column.single ? 'FLOAT' : 'DOUBLE';
  const digits = digitsOf(type);
  const inexact = `has more digits than a ${stored} keeps`;
  if (type.kind === 'float' || type.kind === 'double') {
    requireFinite(fit);
    if (type.kind === 'double' && column.single) {
      const narrowed = `TRY_CAST(${fit.value} AS FLOAT)`;
      fit.require(`isfinite(${narrowed})`, OUT_OF_RANGE, { widens: true });
      fit.repair(`${narrowed}::DOUBLE = ${fit.value}`, inexact, { round: narrowed });
    }
  } else if (type.kind === 'integer' || type.kind === 'boolean') {
    const converted = `${fit.value}::${stored}`;
    const isProven = type.kind !== 'integer' || type.bits <= (column.single ? 16 : 32);
    if (!isProven) fit.repair(`TRY_CAST(${converted} AS HUGEINT) = ${fit.value}`, inexact, { round: converted });
    fit.value = converted;
  } else if (digits || type.kind === 'text') {
    // Through text, which DuckDB converts to the nearest float; the same digits must come back.
    if (!digits) fit.require(fit.matches(String.raw`${NUMBER_TEXT}([eE][-+]?\d+)?`), 'is not a plain number');
    const converted = `TRY_CAST(${fit.value}::VARCHAR AS ${stored})`;
    fit.require(`isfinite(${converted})`, OUT_OF_RANGE);
    const isExact = `${significand(floatText(converted, stored))} = ${significand(`${fit.value}::VARCHAR`)}`;
    fit.repair(isExact, inexact, { round: converted });
    fit.value = converted;
  } else {
    fit.refuse();
  }
  // MySQL reads a number as a DOUBLE first, so a FLOAT's shortest digits could round twice.
  fit.value = `${fit.value}::DOUBLE`;
  if (column.unsigned) fit.require(`${fit.value} >= 0`, OUT_OF_RANGE);
  if (column.digits) fitFixedFloat(fit, stored, column.digits);
}

/** MySQL rounds the fraction of a FLOAT(M,D) apart from its whole part, and this does the same sum. */
function fitFixedFloat(fit: Fitting, stored: string, { whole, scale }: { whole: number; scale: number }): void {
  const kept = (value: string): string =>
    `(floor(${value}) + round_even((${value} - floor(${value})) * 1e${scale}, 0) / 1e${scale})`;
  const shown = `TRY_CAST(printf('%.${scale}f', ${kept(fit.value)}) AS ${stored})`;
  fit.repair(`${shown} = TRY_CAST(${fit.value} AS ${stored})`, tooManyDecimals(scale), { round: `${shown}::DOUBLE` });
  fit.require(`abs(${kept(fit.value)}) <= 1e${whole} - 1 / 1e${scale}`, OUT_OF_RANGE, { widens: true });
}

function significand(text: string): string {
  return `trim(replace(regexp_extract(${text}, '[0-9.]+'), '.', ''), '0')`;
}

function requireFinite(fit: Fitting): void {
  fit.require(`isfinite(${fit.value})`, 'is NaN or infinite, and MySQL has no such value');
}
