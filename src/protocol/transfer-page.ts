import type { PreviewColumn, PreviewField } from './transfer-preview';

/** The keys of a transfer file that the form edits. An absent key is empty or false. */
export interface TransferForm {
  from: string;
  to: string;
  table: string;
  mode: string;
  key: string;
  maxRejected: string;
  verify: boolean;
  evolve: boolean;
}

/** A source field, and the column that it fills. A field that fills two columns has two rows. */
export interface MappingRow extends Pick<PreviewField, 'change' | 'misfits' | 'losses'> {
  source: string;
  /** Absent if the source has no such field. */
  sourceType?: string;
  /** Absent if the field is not loaded. */
  target?: string;
  targetType?: string;
  /** The table exists, and has no such column. */
  isTargetMissing: boolean;
  allowed: string[];
}

export type FieldLink = Pick<MappingRow, 'source' | 'target'>;

/** How far the dry run behind the page has come. */
export interface CheckView {
  status: 'checking' | 'passed' | 'refused' | 'incomplete' | 'needs-password' | 'untrusted';
  message: string;
  /** The labels of the changes that the message proposes. */
  remedies: string[];
}

export interface TransferView {
  /** Absent while the text is not a JSON object, when an edit could lose what the user wrote. */
  form?: TransferForm;
  /** The connections' names, and the warehouse's. */
  targets: string[];
  modes: readonly string[];
  /** The losses that this target can allow. */
  losses: readonly string[];
  source?: { files: number; rows: number };
  targetColumns?: PreviewColumn[];
  rows: MappingRow[];
  check: CheckView;
}

/** What the editor calls in the page. */
export interface TransferPage {
  /** Only the parts that have changed. JSON has no `undefined`, so a part that is gone is null. */
  update(changed: { [Part in keyof TransferView]?: TransferView[Part] | null }): void;
}

export type TransferAction = 'run' | 'dryRun' | 'openText' | 'checkAgain' | 'enterPassword' | 'trust';

/** What the page calls in the editor. An edit that is refused rejects. */
export interface TransferHost {
  /** The page has loaded, or loaded again, and knows nothing yet. */
  ready(): void;
  set(key: keyof TransferForm, value: string | boolean): Promise<void>;
  /** Sends a field to another column; with an empty name, leaves it out. */
  map(link: FieldLink, target: string): Promise<void>;
  allow(column: string, loss: string, allowed: boolean): Promise<void>;
  applyRemedy(label: string): Promise<void>;
  act(action: TransferAction): void;
}
