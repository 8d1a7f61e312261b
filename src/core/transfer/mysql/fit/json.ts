import { JSON_STRING, jsonSql } from '../../../sql/export-sql';
import { quoteText } from '../../../sql/quote';
import type { ColumnTypeOf } from '../column-type';
import type { Fitting } from './fitting';
import { asText } from './texts';

const KEPT_BY_TEXT = { remedy: 'use a LONGTEXT column', widens: false };

/** Text is taken as a JSON document, and a value of any other type is written as one. */
export function fitJson(fit: Fitting, { keepsText, maxDepth }: ColumnTypeOf<'json'>): void {
  const isWritten = fit.type.kind === 'text' || fit.type.kind === 'json' || fit.type.kind === 'binary';
  if (isWritten) asText(fit);
  else fit.value = jsonSql(fit.value, fit.sourceType);
  const { value } = fit;
  const outsideStrings = `regexp_replace(${value}, ${quoteText(JSON_STRING)}, '""', 'g')`;
  if (isWritten) {
    // DuckDB's parser lets NaN, infinity and a trailing comma through.
    const isValid = String.raw`json_valid(${value}) AND NOT regexp_matches(${outsideStrings}, '(?i)nan|inf|,\s*[\]}]')`;
    fit.require(isValid, 'is not valid JSON', KEPT_BY_TEXT);
    fit.require(isShallow(outsideStrings, maxDepth), `is nested more than ${maxDepth} deep`, KEPT_BY_TEXT);
  }
  if (keepsText) return;
  if (isWritten) fit.require(hasDistinctKeys(value), 'repeats a key, of which a JSON column keeps one', KEPT_BY_TEXT);
  if (isWritten || mayHoldFractions(fit.sourceType))
    fit.repair(
      hasShortNumbers(outsideStrings),
      'holds a number that a JSON column may round',
      { round: value },
      KEPT_BY_TEXT,
    );
}

export function mayHoldFractions(type: string): boolean {
  return /FLOAT|DOUBLE|DECIMAL|HUGEINT|VARIANT|JSON/.test(type.replace(/"[^"]*"/g, ''));
}

/** The running depth stays where it is once it has passed the limit. */
function isShallow(json: string, maxDepth: number): string {
  const steps = String.raw`list_transform(regexp_extract_all(${json}, '[\[\]{}]'), lambda bracket: if(bracket IN ('[', '{'), 1, -1))`;
  const depth = `list_reduce(${steps}, lambda depth, step: if(depth > ${maxDepth}, depth, depth + step), 0)`;
  return `if(strlen(${json}) <= ${2 * maxDepth}, true, ${depth} <= ${maxDepth})`;
}

/** The path finds only what lies below the root, hence the brackets. */
function hasDistinctKeys(json: string): string {
  const keysOfEachObject = `TRY(json_keys('[' || ${json} || ']', '$.**'))`;
  return `len(list_filter(${keysOfEachObject}, lambda keys: list_unique(keys) < len(keys))) = 0`;
}

/**
 * MySQL keeps 64-bit whole numbers, and makes doubles of the rest. Its parser is exact only while both the digits and
 * the power of ten are doubles themselves: it changes about one in ten numbers of 17 digits, and 1e-23.
 */
function hasShortNumbers(json: string): string {
  const isKept = String.raw`if(regexp_full_match(n, '-?\d+'), TRY_CAST(n AS HUGEINT) BETWEEN -9223372036854775808 AND 18446744073709551615,
    length(ltrim(replace(regexp_extract(n, '[\d.]+'), '.', ''), '0')) <= 15
    AND abs(TRY_CAST(regexp_extract(n || 'e0', '[eE]([-+]?\d+)', 1) AS INTEGER)::BIGINT - length(regexp_extract(n, '\.(\d+)', 1))) <= 22)`;
  const numbers = String.raw`regexp_extract_all(${json}, '-?\d[\d.]*(?:[eE][-+]?\d+)?')`;
  return `len(list_filter(${numbers}, lambda n: (${isKept}) IS NOT TRUE)) = 0`;
}
