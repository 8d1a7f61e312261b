export type TlsChoice = { mode: 'off' } | { mode: 'verify'; caFile?: string };

export interface MysqlAddress {
  host: string;
  port: number;
  user: string;
  database: string;
  password?: string;
  tls: TlsChoice;
}

/** How an upsert that leaves out required columns gets its rows from a temporary table into the target. */
export interface Merge {
  /** Finds a key that the target lacks, and locks the rows that it has. */
  findNew: string;
  update: string;
  /** Absent where no trigger could complete a new row. */
  insert: string | undefined;
  /** Follows a new key in a message. */
  refusal: string;
}

/** The same rows in both forms that a server may take. Each slice is a DuckDB query. */
export interface MysqlWrite {
  address: MysqlAddress;
  /** Statements that prepare the connection. */
  setup: string[];
  /** The ledger's INSERT. It opens the transaction, and its key keeps a partition from loading twice. */
  claim?: string;
  /** Absent where only INSERT will do. Its slices have a column for each field. */
  load?: { statement: string; slices: string[] };
  /** Its slices have one column: a row as a tuple of SQL literals, on one line. */
  insert: { prefix: string; suffix: string; slices: string[]; maxBytes: number; countsRows: boolean };
  merge?: Merge;
  /** The rows that the slices must add up to. */
  rows: number;
  /** The source files as they were planned. Nothing is committed if one has changed. */
  files: { path: string; modified: number }[];
}

export type WriteReport =
  | { type: 'progress'; rows: number; bytes: number }
  /** The worker waits until the host has heard these two, so the host knows what a lost worker may have done. */
  | { type: 'sending' }
  | { type: 'committing' };

/** Reads a MySQL table into the DuckDB table `target_rows(digest)`, then answers a query about it. */
export interface MysqlReadBack {
  address: MysqlAddress;
  /** A MySQL query with one column: a row as a line of CSV. */
  select: string;
  /** The number of fields in a line; `digest` calls them `t0`, `t1` and so on. */
  width: number;
  digest: string;
  answer: string;
}
