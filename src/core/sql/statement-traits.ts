import { tokenize } from './tokens';

const QUERY =
  /^(\(|select|with|from|values|table|pivot|unpivot|explain|describe|summarize|copy|set|reset|create (or replace )?temp(orary)? table)(?!\w)/;
/** These would answer without the warehouse, and leave its tables out. */
const LISTS_CATALOG =
  /warehouse|duckdb_|information_schema|pragma_|pg_|sqlite_|current_(database|catalog|schema)|search_path|\b(show|describe)\s*($|\)|all|tables)|\bcreate\b.*\bcreate\b|^explain\b.*\bcreate\b/is;
const LEAVES_PART_DONE =
  /^(import|export)\b|^explain\b.*\banaly[sz]e\b.*\b(insert|update|delete|merge|copy|create)\b|^copy\b.*\b(append|partition_by|per_thread_output|file_size_bytes|row_groups_per_file|filename_pattern)\b/is;
const CHANGES_DATA = /^(with|insert|update|delete|merge|truncate|copy|create|alter|drop)\b/;

/** What a statement's first words tell about it. */
export interface StatementTraits {
  /** It can be tried without the warehouse: if it needs one of its tables or macros, it fails before doing anything. */
  mayNotNeedWarehouse: boolean;
  /** It can run inside a transaction. */
  changesData: boolean;
  /** It may read files, and what it reads can be counted. */
  scans: boolean;
  begins: boolean;
  ends: boolean;
  commits: boolean;
  definesFunction: boolean;
  /** It leaves something behind in the session or the process. */
  keepsState: boolean;
  /** It may attach a database or change a setting for every session of the process. */
  changesProcess: boolean;
  /** A second try after a crash does no harm: it writes whole files, or its writes can commit with a receipt. */
  isRepeatable: boolean;
  setsSearchPath: boolean;
  /** It has its own use for DuckDB's profiler. */
  profiles: boolean;
}

export function traitsOf(sql: string): StatementTraits {
  const words: string[] = [];
  for (const { text } of tokenize(sql)) if (words.push(text.toLowerCase()) === 8) break;
  const start = words.join(' ');
  const isSetting = /^(set|reset|pragma|call)\b/.test(start);
  const setsSearchPath = start.startsWith('use ') || (isSetting && /search_path|schema/.test(start));
  return {
    mayNotNeedWarehouse: QUERY.test(start) && !LISTS_CATALOG.test(sql) && !setsSearchPath,
    changesData: CHANGES_DATA.test(start),
    scans:
      CHANGES_DATA.test(start) ||
      /^(\(|(select|from|table|pivot|unpivot|summarize|execute|call|set variable)\b)/.test(start),
    begins: /^(begin|start)\b/.test(start),
    ends: /^(commit|end|rollback|abort)\b/.test(start),
    commits: /^(commit|end)\b/.test(start),
    definesFunction: /^create (or replace )?(macro|function)\b/.test(start),
    keepsState:
      /\bsetseed\b/i.test(sql) ||
      /^(set|use|attach|load|prepare|pragma (\w+ =|(en|dis)able)|call (en|dis)able|create (or replace )?(secret|temp|\w+ (if not exists )?(temp|memory) \.))/.test(
        start,
      ),
    changesProcess: /^(set|reset|pragma|attach)\b/.test(start) && !/^\w+ (variable|session) /.test(start),
    isRepeatable: !LEAVES_PART_DONE.test(sql),
    setsSearchPath,
    profiles: isSetting && /profil|metric/.test(start),
  };
}
