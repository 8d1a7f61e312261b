import * as vscode from 'vscode';
import type { RunEnd } from '../../core/runs/run';
import type { Statement } from '../../core/sql/statements';
import type { Workbench } from '../../core/workbench';
import type { ResultsView } from '../results/results-view';
import { notify } from '../shared/notify';
import { requireTrust } from '../shared/trust';
import type { ErrorMarks } from './error-marks';
import { ScriptRun, sessionOf } from './script-run';

/** Starts and cancels the runs of SQL documents. */
export class ScriptRunner {
  private readonly running = new Set<ScriptRun>();
  private readonly withSession = new Set<vscode.TextDocument>();

  constructor(
    private readonly workbench: Workbench,
    private readonly results: ResultsView,
    private readonly marks: ErrorMarks,
  ) {}

  async run(document: vscode.TextDocument, statements: Statement[]): Promise<RunEnd | undefined> {
    requireTrust();
    if (statements.length === 0) {
      notify('info', 'There is no SQL statement to run here.');
      return undefined;
    }
    // The document has one session, so a second run's statements would land between those of the first.
    const busy = this.runsOf(document).find((script) => !script.onlyFetching);
    if (busy) {
      notify('warning', `${busy.name} is still running.`, { 'Cancel It': () => busy.cancel() });
      return undefined;
    }
    const script = new ScriptRun(this.workbench, document, statements);
    this.withSession.add(document);
    this.marks.follow(script);
    this.results.show(script);
    this.running.add(script);
    this.publishRunning();
    const end = await script.done;
    this.running.delete(script);
    this.publishRunning();
    return end;
  }

  /** Cancels the document's runs; if it has none, every run. */
  cancel(document?: vscode.TextDocument): void {
    const own = this.runsOf(document);
    for (const script of own.length > 0 ? own : this.running) script.cancel();
  }

  /** Ends a closed document's session, after any run that still uses it. */
  async endSession(document: vscode.TextDocument): Promise<void> {
    if (!this.withSession.delete(document)) return;
    await Promise.all(this.runsOf(document).map((script) => script.done));
    await Promise.all(this.workbench.engines.map((engine) => engine.endSession(sessionOf(document))));
  }

  private runsOf(document?: vscode.TextDocument): ScriptRun[] {
    return [...this.running].filter((script) => script.document === document);
  }

  private publishRunning(): void {
    void vscode.commands.executeCommand('setContext', 'lakedeck.sqlRunning', this.running.size > 0);
  }
}
