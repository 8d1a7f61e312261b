import { formatCount } from '../../../../protocol/wording';
import { decimalText, JSON_STRING, jsonSql } from '../../../sql/export-sql';
import { quoteList, quoteText } from '../../../sql/quote';
import type { Charset } from '../charset';
import type { ColumnType, TextType } from '../column-type';
import type { Fitting } from './fitting';

type Of<Kind> = Extract<ColumnType, { kind: Kind }>;

/** No value is longer than this, so a column that is need not be checked. */
const LONGEST_VALUE = 2 ** 32 - 1;

/** Turns a value of any type into the text that it prints as. */
export function asText(fit: Fitting): void {
  const { type, value } = fit;
  if (type.kind === 'text') return;
  if (type.kind === 'nested') fit.value = jsonSql(value, fit.sourceType);
  else if (type.kind === 'decimal') fit.value = decimalText(value);
  else if (type.kind !== 'binary') fit.value = `${value}::VARCHAR`;
  else {
    fit.value = `TRY(decode(${value}))`;
    fit.require(`${fit.value} IS NOT NULL`, 'is not UTF-8 text');
  }
}

export function fitText(
  fit: Fitting,
  { maxCharacters, maxBytes = Infinity, trims }: TextType,
  charset: Charset | undefined,
): void {
  asText(fit);
  const limit = (characters: number, holds: string, what: string): void => {
    fit.repair(holds, `is longer than ${what}`, {
      cut: `if(${holds}, ${fit.value}, left(${fit.value}, ${characters}))`,
    });
  };
  if (maxCharacters !== undefined) {
    // Counting bytes is free, and settles most values.
    const holds = `strlen(${fit.value}) <= ${maxCharacters} OR length(${fit.value}) <= ${maxCharacters}`;
    limit(maxCharacters, holds, `${formatCount(maxCharacters)} characters`);
  } else if (maxBytes < LONGEST_VALUE) {
    const what = `${formatCount(maxBytes)} bytes`;
    if (!charset || charset.name.startsWith('utf8')) {
      const cut = `decode(encode(${fit.value})[1:${maxBytes}], 'ignore')`;
      fit.repair(`strlen(${fit.value}) <= ${maxBytes}`, `is longer than ${what}`, { cut });
    } else {
      const characters = Math.floor(maxBytes / charset.maxBytesPerCharacter);
      limit(characters, `length(${fit.value}) <= ${characters}`, what);
    }
  }
  if (trims)
    fit.repair(`NOT suffix(${fit.value}, ' ')`, 'ends in a space, which CHAR drops', {
      cut: `rtrim(${fit.value}, ' ')`,
    });
  if (charset)
    fit.require(
      fit.matches(`[${charset.repertoire}]*`),
      `has a character that the character set ${charset.name} lacks`,
    );
}

/** MySQL would take `a` for the member `A`, and a number for a member's place. */
export function fitMembers(fit: Fitting, { kind, members }: Of<'enum' | 'set'>): void {
  asText(fit);
  const list = quoteList(members);
  if (kind === 'enum') {
    fit.require(`list_contains(${list}, ${fit.value})`, 'is not exactly one of the members');
    return;
  }
  const chosen = `list_filter(${list}, lambda member: list_contains(string_split(${fit.value}, ','), member))`;
  fit.require(
    `coalesce(array_to_string(${chosen}, ','), '') = ${fit.value}`,
    'is not a list of members, each once and in their order',
  );
}

/** MySQL parses JSON, and keeps only what its own types hold. */
export function fitJson(fit: Fitting): void {
  const isWritten = fit.type.kind === 'text' || fit.type.kind === 'json' || fit.type.kind === 'binary';
  if (isWritten) asText(fit);
  else fit.value = jsonSql(fit.value, fit.sourceType);
  if (!isWritten && fit.type.kind !== 'nested') fit.value = `if(${fit.source} IS NULL, NULL, ${fit.value})`;
  const { value } = fit;
  const outsideStrings = `regexp_replace(${value}, ${quoteText(JSON_STRING)}, '""', 'g')`;
  if (isWritten) {
    fit.require(
      String.raw`json_valid(${value}) AND NOT regexp_matches(${outsideStrings}, '(?i)nan|inf|,\s*[\]}]')`,
      'is not valid JSON',
    );
    const members = `len(regexp_extract_all(${outsideStrings}, ':'))`;
    const distinctPaths = `(SELECT count(DISTINCT fullkey) FILTER (fullkey != '$' AND NOT suffix(fullkey, ']')) FROM json_tree(if(json_valid(${value}), ${value}, '0')))`;
    fit.require(`${members} = ${distinctPaths}`, 'repeats a key, of which a JSON column keeps one');
  }
  if (!isWritten && !mayHoldFractions(fit.sourceType)) return;
  // It keeps 64-bit whole numbers; others become doubles, and its parser is exact only for short ones.
  const isKept = String.raw`if(regexp_full_match(n, '-?\d+'), TRY_CAST(n AS HUGEINT) BETWEEN -9223372036854775808 AND 18446744073709551615,
    length(ltrim(replace(regexp_extract(n, '[\d.]+'), '.', ''), '0')) <= 15
    AND abs(coalesce(TRY_CAST(regexp_extract(n, '[eE](.*)', 1) AS INTEGER), 0) - length(regexp_extract(n, '\.(\d+)', 1))) <= 22)`;
  const numbers = String.raw`regexp_extract_all(${outsideStrings}, '-?\d[\d.]*(?:[eE][-+]?\d+)?')`;
  const holds = `len(list_filter(${numbers}, lambda n: (${isKept}) IS NOT TRUE)) = 0`;
  fit.repair(
    holds,
    'holds a number that a JSON column would round; a LONGTEXT column keeps it',
    { round: value },
    { widens: false },
  );
}

export function mayHoldFractions(type: string): boolean {
  return /FLOAT|DOUBLE|DECIMAL|HUGEINT|VARIANT|JSON/.test(type.replace(/"[^"]*"/g, ''));
}

export function fitUuid(fit: Fitting): void {
  asText(fit);
  if (fit.type.kind !== 'uuid')
    fit.require(fit.matches('[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}'), 'is not a UUID in lower case');
}

export function fitBinary(fit: Fitting, { maxBytes, pads }: Of<'binary'>): void {
  const { kind } = fit.type;
  if (kind === 'geometry') fit.value = `st_aswkb(${fit.value})`;
  else if (kind === 'uuid' && maxBytes < 36) fit.value = `unhex(replace(${fit.value}::VARCHAR, '-', ''))`;
  else if (kind !== 'binary') {
    asText(fit);
    fit.value = `encode(${fit.value})`;
  }
  const bytes = `${formatCount(maxBytes)} bytes`;
  if (maxBytes < LONGEST_VALUE) {
    fit.repair(`octet_length(${fit.value}) <= ${maxBytes}`, `is longer than ${bytes}`, {
      cut: `(${fit.value})[1:${maxBytes}]`,
    });
  }
  if (pads)
    fit.require(
      `octet_length(${fit.value}) >= ${maxBytes}`,
      `is shorter than ${bytes}, and BINARY would pad it with zeros`,
      { widens: true },
    );
}
