/** A name in MySQL's SQL. */
export function mysqlName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

export function mysqlNames(names: string[]): string {
  return names.map(mysqlName).join(', ');
}

/** A text value in MySQL's SQL. Lakedeck's connections set their own sql_mode, in which a backslash escapes. */
export function mysqlText(text: string): string {
  return `'${text.replace(/['\\]/g, '$&$&').replaceAll('\0', '\\0')}'`;
}
