export interface PreviewColumn {
  name: string;
  type: string;
}

export interface PreviewField {
  source: string;
  target: string;
  targetType: string;
  /** What the transfer does to the target's column. */
  change?: 'create' | 'add' | 'widen';
  /** Values that do not fit, by cause. */
  misfits: { problem: string; rows: number }[];
  /** Values that the transfer is allowed to change, and would. */
  losses: { loss: string; rows: number }[];
}

/** What a dry run has found so far. It fills in from the top, and stops where the run does. */
export interface TransferPreview {
  source?: { columns: PreviewColumn[]; files: number; rows: number };
  /** The columns of the target table; none if it is yet to be made. */
  target?: { columns: PreviewColumn[] };
  fields?: PreviewField[];
}
