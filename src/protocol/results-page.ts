import type { Cell, PageRequest, ResultColumn } from './results';

export type TabStatus = 'queued' | 'running' | 'completed' | 'failed' | 'cancelled' | 'skipped';

/** One statement of a run, as the results page shows it. */
export interface ResultTab {
  /** Never used twice, so a late call can't reach the tab that replaced this one. */
  id: number;
  /** The statement's place in its run, from 1. */
  number: number;
  /** The start of the statement, on one line. */
  sql: string;
  /** Where the statement is: `report.sql:12`. */
  origin: string;
  status: TabStatus;
  elapsedMs: number;
  rowCount: number;
  rowsChanged?: number;
  waitingFor?: string;
  error?: string;
  /** Why it was cancelled, if not by the user. */
  stopReason?: string;
}

/** What a grid needs to paint without asking for more. */
export interface ResultPreview {
  tab: number;
  columns: ResultColumn[];
  firstRows: Cell[][];
}

/** What has changed since the last update. */
export interface TabsUpdate {
  removed: number[];
  /** A tab that the page doesn't know goes last. */
  changed: ResultTab[];
  selected?: number;
  /** The rows sent before no longer hold: the selection has moved, or the statement runs again. */
  dropsRows?: boolean;
  /** Sent once each time a tab with rows becomes the selected one, or gets new rows. */
  preview?: ResultPreview;
}

export interface CellAddress {
  tab: number;
  row: number;
  column: number;
}

/** What the editor calls in the page. */
export interface ResultsPage {
  update(update: TabsUpdate): void;
}

/** What the page calls in the editor. */
export interface ResultsHost {
  /** The page has loaded, or loaded again, and knows nothing yet. */
  ready(): void;
  select(tab: number): void;
  page(tab: number, request: PageRequest): Promise<Cell[][]>;
  copyCell(cell: CellAddress): Promise<void>;
  cancel(tab: number): void;
  /** Shows the tab's error, or else its statement, in the SQL file. */
  reveal(tab: number): Promise<void>;
}

export function isUnfinished(status: TabStatus): boolean {
  return status === 'queued' || status === 'running';
}
