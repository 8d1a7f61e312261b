import { Failure } from '../../protocol/failure';
import type { SourceColumn } from '../../protocol/source';

/** A source column, and the name of the target column that it fills. */
export interface Field {
  source: SourceColumn;
  /** The source column in a scan. */
  sql: string;
  target: string;
}

export type NamePair = [source: string, target: string];

/** Reads `a|a1,b`. A backslash keeps the next character, so a name may hold a comma, a bar or an outer space. */
export function parseMap(text: string): NamePair[] {
  return splitAt(text, ',')
    .filter((entry) => entry.trim())
    .map((entry) => {
      const [source, target = source, ...extra] = splitAt(entry, '|').map(unescapeName);
      if (source && target && extra.length === 0) return [source, target];
      throw new Failure(`"${entry.trim()}" is no mapping. Write source|target, with commas between them: a|a1,b|b1.`);
    });
}

export function formatMap(pairs: NamePair[]): string {
  return pairs.map((pair) => pair.map((name) => name.replace(/[\\,|]|^\s|\s$/g, '\\$&')).join('|')).join(',');
}

function splitAt(text: string, separator: ',' | '|'): string[] {
  const parts = [''];
  for (const [piece] of text.matchAll(/\\[^]|[^]/g)) parts.push(piece === separator ? '' : (parts.pop() ?? '') + piece);
  return parts;
}

function unescapeName(written: string): string {
  return written.trimStart().replace(/\\([^])|\s+$/g, '$1');
}

/** As MySQL and DuckDB find columns: in any letter case. */
export function findNamed<Named extends { name: string }>(candidates: Named[], name: string): Named | undefined {
  return (
    candidates.find((candidate) => candidate.name === name) ??
    candidates.find((candidate) => sameName(candidate.name, name))
  );
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function listNames(named: { name: string }[]): string {
  const names = named.slice(0, 30).map(({ name }) => name);
  return names.join(', ') + (named.length > names.length ? ', …' : '');
}

/** With a map, the fields that it names; otherwise every field, under its own name. */
export function mapFields(columns: SourceColumn[], map: string | undefined): Field[] {
  const pairs = map?.trim() ? parseMap(map) : columns.map(({ name }): NamePair => [name, name]);
  if (pairs.length === 0) throw new Failure('The mapping names no field.');
  const filled = new Set<string>();
  return pairs.map(([name, target]) => {
    const source = findNamed(columns, name);
    if (!source) throw new Failure(`The source has no field "${name}". Its fields are: ${listNames(columns)}.`);
    if (filled.has(target.toLowerCase())) throw new Failure(`Two fields are mapped to the column "${target}".`);
    filled.add(target.toLowerCase());
    return { source, sql: `c${columns.indexOf(source)}`, target };
  });
}

/** The same for mappings that put the same fields in the same columns. */
export function mappingSignature(columns: SourceColumn[], fields: Field[]): string {
  const isByName =
    fields.length === columns.length && fields.every(({ source, target }) => sameName(source.name, target));
  const pairs = fields.map(({ source, target }): NamePair => [source.name.toLowerCase(), target.toLowerCase()]);
  return isByName ? 'by name' : formatMap(pairs.sort());
}

/** The fields for the given target columns, such as those of a key. */
export function fieldsNamed<Mapped extends { target: string }>(
  fields: Mapped[],
  names: string[],
  purpose: string,
): Mapped[] {
  return names.map((name) => {
    const field = fields.find(({ target }) => sameName(target, name));
    if (field) return field;
    const known = listNames(fields.map(({ target }) => ({ name: target })));
    throw new Failure(`${purpose} names "${name}", which the transfer does not fill. It fills: ${known}.`);
  });
}

export function unknownColumns(fields: Field[], table: string, columns: { name: string }[]): Failure {
  const missing = listNames(fields.map(({ target }) => ({ name: `"${target}"` })));
  return new Failure(
    `Table ${table} has no column ${missing}. Its columns are: ${listNames(columns)}. ` +
      'Use --evolve to add what is new, or --map to say which fields go where.',
  );
}
