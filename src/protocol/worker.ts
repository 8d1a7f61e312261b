import type { MysqlReadBack, MysqlWrite, WriteReport } from './mysql';
import type { Cell, ExportFormat, PageRequest, ResultColumn } from './results';
import type { ParquetSource } from './source';

export interface Resources {
  threads: number;
  memoryBytes: number;
}

export interface WorkerOptions {
  root: string;
  warehouseFile: string;
  /** The whole machine if absent. */
  resources?: Resources;
  /** Count the bytes that each call reads. */
  measuresScans: boolean;
  /** A folder for the worker's own temporary files. */
  scratch: string;
}

export interface StatementRequest {
  session: string;
  sql: string;
  /** Where relative paths in the SQL start. */
  folder: string;
  /** The name under which to keep the rows. */
  result: string;
  /** Set where the statement may be sent again, so that a write to the warehouse takes effect once. */
  once?: { id: string; isRepeat: boolean };
}

/** What only its cluster knows of a session: nothing, temporary tables or settings, or also an open transaction. */
export type SessionState = false | 'state' | 'transaction';

export interface StatementOutcome {
  rowsChanged?: number;
  sessionState: SessionState;
}

export type StatementReport =
  | { type: 'waiting'; for: string | undefined }
  | { type: 'first-rows'; columns: ResultColumn[]; rows: Cell[][]; rowCount: number }
  | { type: 'row-count'; rowCount: number };

export type TextRow = (string | null)[];

interface Work<Input, Output, Report = never> {
  input: Input;
  output: Output;
  report: Report;
}

/** The work that a worker does for tasks. Each kind can be cancelled, and some report while they run. */
export interface WorkKinds {
  statement: Work<StatementRequest, StatementOutcome, StatementReport>;
  describeSource: Work<{ location: string }, ParquetSource>;
  /** Lakedeck's own SQL, with a small answer. */
  query: Work<{ sql: string }, TextRow[]>;
  /** The same in one transaction on the warehouse. It answers with the last statement's rows, and reports a wait. */
  warehouse: Work<{ access: 'read' | 'write'; statements: string[] }, TextRow[], string>;
  writeMysql: Work<MysqlWrite, undefined, WriteReport>;
  readBackMysql: Work<MysqlReadBack, TextRow[]>;
}

export type WorkKind = keyof WorkKinds;
export type InputOf<Kind extends WorkKind> = WorkKinds[Kind]['input'];
export type OutputOf<Kind extends WorkKind> = WorkKinds[Kind]['output'];
export type ReportOf<Kind extends WorkKind> = WorkKinds[Kind]['report'];

export interface WorkerApi {
  start(options: WorkerOptions): Promise<void>;
  perform(call: number, kind: WorkKind, input: unknown): Promise<{ output: unknown; bytesRead: number }>;
  resize(resources: Resources): Promise<void>;
  memoryBytes(): number;
  cancel(call: number): void;
  page(result: string, request: PageRequest): Promise<Cell[][]>;
  /** Writes a result to a temporary file, which the caller removes, and returns its path. */
  exportResult(result: string, format: ExportFormat): Promise<string>;
  release(result: string): Promise<void>;
  /** Tells whether that rolled an open transaction back. */
  endSession(session: string): Promise<boolean>;
}

export interface HostApi {
  report(call: number, report: unknown): void;
}
