export interface ResultColumn {
  name: string;
  /** The engine's own name for the type. */
  type: string;
  numeric: boolean;
}

/** The start of a value that is too long for a grid, and its whole length in characters. */
export interface ClippedText {
  start: string;
  length: number;
}

/** A value as the engine's exact text, or NULL. */
export type Cell = string | ClippedText | null;

/** Values longer than this reach a grid as `ClippedText`. */
export const GRID_CELL_LENGTH = 1000;

/** The rows that come with a result's first report, so that they show without another round trip. */
export const FIRST_ROW_COUNT = 100;

export interface PageRequest {
  offset: number;
  limit: number;
  /** The places of the columns to fetch; all by default. */
  columns?: number[];
  /** Clip values at `GRID_CELL_LENGTH`. */
  clip: boolean;
}

export type ExportFormat = 'csv' | 'jsonl';
