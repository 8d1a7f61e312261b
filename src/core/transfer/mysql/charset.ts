import type { MysqlConnection } from '../../mysql/connection';
import { mysqlName, mysqlText } from '../../mysql/quote';

export interface Charset {
  name: string;
  /** The characters that it holds, as the inside of a regular expression's class. */
  repertoire: string;
  /** Absent for UTF-8, whose bytes DuckDB can count. */
  widths?: Widths;
}

/** The bytes that a character takes: `narrowest` for those in the class `narrow`, and at most `widest` for the rest. */
interface Widths {
  narrow: string;
  narrowest: number;
  widest: number;
}

/** SQL for the most bytes that a text can take. */
export function bytesIn({ narrow, narrowest, widest }: Widths, text: string): string {
  const bytes = `length(${text}) * ${narrowest}`;
  if (narrowest === widest) return bytes;
  return `${bytes} + length(regexp_replace(${text}, '[${narrow}]+', '', 'g')) * ${widest - narrowest}`;
}

const ASCII = String.raw`\x{0}-\x{7f}`;
const BASIC_PLANE_END = 0xffff;
const FIRST_ASTRAL = 0x10000;
const BASIC_PLANE = String.raw`\x{0}-\x{ffff}`;

/** Asks the server which characters come back unchanged from a character set, so that no table of them is needed. */
export async function readCharset(connection: MysqlConnection, name: string): Promise<Charset> {
  if (name === 'utf8' || name === 'utf8mb3') return { name, repertoire: BASIC_PLANE };
  const codes = Array.from({ length: FIRST_ASTRAL + 1 }, (_, code) => code).filter(
    (code) => code < 0xd800 || code > 0xdfff,
  );
  const sent = mysqlText(codes.map((code) => String.fromCodePoint(code)).join(''));
  const [[text, narrowest, widest] = []] = await connection.rows(
    `SELECT CONVERT(CONVERT(${sent} USING ${mysqlName(name)}) USING utf8mb4), LENGTH(CONVERT('a' USING ${mysqlName(name)})), maxlen
     FROM information_schema.character_sets WHERE character_set_name = ${mysqlText(name)}`,
  );
  const returned = Array.from(text ?? '', (character) => character.codePointAt(0));
  const ranges: [number, number][] = [];
  codes.forEach((code, place) => {
    if (returned[place] !== code) return;
    const last = ranges.at(-1);
    // A character set has either all of the characters past the basic plane, or none.
    const end = code > BASIC_PLANE_END ? 0x10ffff : code;
    if (last?.[1] === code - 1) last[1] = end;
    else ranges.push([code, end]);
  });
  const repertoire = ranges.map((range) => range.map((code) => `\\x{${code.toString(16)}}`).join('-')).join('');
  const narrow = narrowest === '1' ? ASCII : BASIC_PLANE;
  return { name, repertoire, widths: { narrow, narrowest: Number(narrowest), widest: Number(widest) } };
}
