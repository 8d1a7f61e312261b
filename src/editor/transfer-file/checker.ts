import * as vscode from 'vscode';
import { pause } from '../../core/cancel';
import type { Workbench } from '../../core/workbench';
import type { TransferPreview } from '../../protocol/transfer-preview';
import type { Passwords } from '../connections/passwords';
import { checkQuietly, previewSource, type CheckOutcome, type CheckRequest } from './background-check';
import type { Draft } from './draft';

/** Long enough to span the keys of a word that is typed into the text. */
const DEBOUNCE_MS = 300;

/** Keeps the facts about a changing transfer up to date, with one dry run at a time. */
export class Checker implements vscode.Disposable {
  preview: TransferPreview = {};
  /** Absent while a check is under way, and for a draft that can't be run. */
  outcome?: CheckOutcome;
  progress = '';
  private checked?: Draft['keys'];
  private subject?: string;
  private current?: AbortController;

  constructor(
    private readonly workbench: Workbench,
    private readonly passwords: Passwords,
    private readonly folder: string,
    private readonly onChange: () => void,
  ) {}

  /** Does nothing if only comments or spacing have changed. */
  check(draft: Draft): void {
    const subject = JSON.stringify([draft.keys, draft.problem]);
    if (!vscode.workspace.isTrusted || subject === this.subject) return;
    const delay = this.subject === undefined ? 0 : DEBOUNCE_MS;
    this.forget();
    this.subject = subject;
    if (!draft.form) return;
    this.keepWhatHolds(draft.keys);
    const { signal } = (this.current = new AbortController());
    // It rejects only when a newer check has taken its place.
    this.run(draft, delay, signal).catch(() => undefined);
  }

  /** For when something outside the file has changed: the next `check` runs in any case. */
  forget(): void {
    this.current?.abort();
    this.subject = this.outcome = undefined;
    this.progress = 'Checking';
  }

  dispose(): void {
    this.current?.abort();
  }

  /** Columns stay on the page during a check, unless they belong to another source or target. */
  private keepWhatHolds(keys: Draft['keys']): void {
    const { source, target, fields } = this.preview;
    const isSameSource = keys.from === this.checked?.from;
    const isSameTarget = keys.to === this.checked?.to && keys.table === this.checked?.table;
    this.preview = {
      ...(isSameSource && { source }),
      ...(isSameTarget && { target }),
      ...(isSameSource && isSameTarget && { fields }),
    };
    this.checked = keys;
  }

  private async run({ spec, keys }: Draft, delay: number, signal: AbortSignal): Promise<void> {
    await pause(delay, signal);
    const report = (change: () => void): void => {
      if (signal.aborted) return;
      change();
      this.onChange();
    };
    let found: TransferPreview = {};
    const request: CheckRequest = {
      folder: this.folder,
      signal,
      onPreview: (preview) => report(() => Object.assign(this.preview, (found = preview))),
      onProgress: (text) => report(() => (this.progress = text)),
    };
    const outcome = spec && (await checkQuietly(this.workbench, this.passwords, spec, request));
    if (!found.source && keys.from) found = await previewSource(this.workbench, keys.from, request).catch(() => ({}));
    report(() => {
      this.outcome = outcome;
      // A run that is refused for its mapping never gets to the target, whose columns are what it takes to mend it.
      this.preview = { target: this.preview.target, ...found };
    });
  }
}
