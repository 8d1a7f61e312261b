/** A name in DuckDB's SQL. */
export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A text value in DuckDB's SQL. */
export function quoteText(text: string | null): string {
  if (text === null) return 'NULL';
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // The query itself is passed as a C string, which a NUL would end.
  return text.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted;
}

export function quoteList(texts: (string | null)[]): string {
  return `[${texts.map(quoteText).join(', ')}]`;
}
