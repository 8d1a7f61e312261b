import { countOf } from '../../../../protocol/wording';
import { decimalText, floatText, jsonSql } from '../../../sql/export-sql';
import { quoteList, quoteText } from '../../../sql/quote';
import { bytesIn, type Charset } from '../charset';
import type { ColumnTypeOf, TextType } from '../column-type';
import type { Fitting } from './fitting';

/** No value is longer than this, so a column that is need not be checked. */
const LONGEST_VALUE = 2 ** 32 - 1;

/** Turns a value of any type into the text that it prints as. */
export function asText(fit: Fitting): void {
  const { type, value } = fit;
  if (type.kind === 'text') return;
  if (type.kind === 'nested') fit.value = jsonSql(value, fit.sourceType);
  else if (type.kind === 'decimal') fit.value = decimalText(value);
  else if (type.kind === 'double') fit.value = floatText(value, fit.sourceType);
  else if (type.kind !== 'binary') fit.value = `${value}::VARCHAR`;
  else {
    fit.value = `TRY(decode(${value}))`;
    fit.require(`${fit.value} IS NOT NULL`, 'is not UTF-8 text', { remedy: 'use a BLOB column' });
  }
}

export function fitText(
  fit: Fitting,
  { maxCharacters, maxBytes = Infinity, trims }: TextType,
  charset: Charset | undefined,
): void {
  asText(fit);
  const { value } = fit;
  if (maxCharacters !== undefined) {
    // Counting bytes is free, and settles most values.
    const holds = `if(strlen(${value}) <= ${maxCharacters}, true, length(${value}) <= ${maxCharacters})`;
    fit.repair(holds, `is longer than ${countOf(maxCharacters, 'character')}`, {
      cut: `left(${value}, ${maxCharacters})`,
    });
  } else if (maxBytes < LONGEST_VALUE) {
    const widths = charset?.widths;
    const holds = `${widths ? bytesIn(widths, value) : `strlen(${value})`} <= ${maxBytes}`;
    const cut = widths
      ? `if(${holds}, ${value}, left(${value}, ${Math.floor(maxBytes / widths.widest)}))`
      : `decode(encode(${value})[1:${maxBytes}], 'ignore')`;
    fit.repair(holds, `is longer than ${countOf(maxBytes, 'byte')}`, { cut });
  }
  if (trims)
    fit.repair(`NOT suffix(${fit.value}, ' ')`, 'ends in a space, which CHAR drops', {
      cut: `rtrim(${fit.value}, ' ')`,
    });
  if (charset)
    fit.require(
      `NOT regexp_matches(${fit.value}, ${quoteText(`[^${charset.repertoire}]`)})`,
      `has a character that the character set ${charset.name} lacks`,
      { remedy: 'convert the column to utf8mb4' },
    );
}

/** MySQL would take `a` for the member `A`, and a number for a member's place. */
export function fitMembers(fit: Fitting, { kind, members }: ColumnTypeOf<'enum' | 'set'>, collation = ''): void {
  asText(fit);
  // Outside strict mode a column may have been given both, and then the server only ever finds the first.
  const isFound = (member: string): boolean =>
    !collation.endsWith('_ci') || members.find((other) => other.toLowerCase() === member.toLowerCase()) === member;
  const list = quoteList(members.filter(isFound));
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

export function fitUuid(fit: Fitting): void {
  asText(fit);
  if (fit.type.kind !== 'uuid')
    fit.require(fit.matches('[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}'), 'is not a UUID in lower case');
  // It stores some versions with their parts swapped, and refuses what could be taken for one of those.
  fit.require(`NOT ${fit.matches('.{14}[89a-f].{4}(0[^0]|[1-7].|80).*')}`, 'is a UUID that MariaDB refuses', {
    remedy: 'use a CHAR(36) column',
  });
}

export function fitBinary(fit: Fitting, { maxBytes, pads }: ColumnTypeOf<'binary'>): void {
  const { kind } = fit.type;
  if (kind === 'geometry') fit.value = `st_aswkb(${fit.value})`;
  else if (kind === 'uuid' && maxBytes < 36) fit.value = `unhex(replace(${fit.value}::VARCHAR, '-', ''))`;
  else if (kind !== 'binary') {
    asText(fit);
    fit.value = `encode(${fit.value})`;
  }
  const bytes = countOf(maxBytes, 'byte');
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
