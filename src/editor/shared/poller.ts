import type * as vscode from 'vscode';
import { reportingErrors } from './notify';

/** Repeats a look at something for as long as the look returns true. Looks never overlap. */
export class Poller implements vscode.Disposable {
  private timer?: NodeJS.Timeout;
  private looking = Promise.resolve();
  private next?: Promise<void>;
  private isDisposed = false;

  constructor(
    private readonly intervalMs: number,
    private readonly look: () => Promise<boolean>,
  ) {}

  /** Looks as soon as the look under way has ended, and starts the repeats again. */
  now(): Promise<void> {
    return (this.next ??= this.looking =
      this.looking.then(async () => {
        this.next = undefined;
        clearTimeout(this.timer);
        const goesOn = !this.isDisposed && (await reportingErrors(this.look));
        if (goesOn) this.timer = setTimeout(() => void this.now(), this.intervalMs);
      }));
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
  }
}
