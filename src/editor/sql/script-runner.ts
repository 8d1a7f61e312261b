import * as vscode from 'vscode';
import type { Engine } from '../../core/engines/engine';
import type { RunEnd } from '../../core/runs/run';
import type { Statement } from '../../core/sql/statements';
import type { Workbench } from '../../core/workbench';
import type { EngineChooser } from '../engines/engine-chooser';
import { refusalRemedy } from '../engines/engine-looks';
import { nameOfFile, sessionOf } from '../engines/impact';
import type { ResultsView } from '../results/results-view';
import { notify } from '../shared/notify';
import { requireTrust } from '../shared/trust';
import type { ErrorMarks } from './error-marks';
import { ScriptRun } from './script-run';

/** Starts and cancels the runs of SQL documents. */
export class ScriptRunner {
  private readonly running = new Set<ScriptRun>();

  constructor(
    private readonly workbench: Workbench,
    private readonly chooser: EngineChooser,
    private readonly results: ResultsView,
    private readonly marks: ErrorMarks,
  ) {}

  async run(document: vscode.TextDocument, statements: Statement[]): Promise<RunEnd | undefined> {
    requireTrust();
    if (statements.length === 0) {
      notify('info', 'There is no SQL statement to run here.');
      return undefined;
    }
    const engine = this.workbench.engine(await this.chooser.forFile(document.uri));
    // The document has one session, so a second run's statements would land between those of the first.
    const busy = this.runsOf(document).find((script) => !script.onlyFetching);
    if (busy) {
      const cost = busy.isInTransaction ? ' Cancelling it undoes its open transaction.' : '';
      notify('warning', `${busy.name} is still running.${cost}`, { 'Cancel It': () => busy.cancel() });
      return undefined;
    }
    const script = new ScriptRun(this.workbench, engine.name, document, statements);
    this.marks.follow(script);
    this.results.show(script);
    this.running.add(script);
    this.publishRunning();
    const end = await script.done;
    this.running.delete(script);
    this.publishRunning();
    const remedy = end.status === 'failed' && refusalRemedy(engine);
    if (remedy) notify('error', end.message, remedy);
    return end;
  }

  /** Cancels the document's runs; if it has none, every run. */
  cancel(document?: vscode.TextDocument): void {
    const own = this.runsOf(document);
    for (const script of own.length > 0 ? own : this.running) script.cancel();
  }

  /** Ends a file's session on these engines, after any run that still uses it. */
  async endSession(file: vscode.Uri, engines: Engine[]): Promise<void> {
    const session = sessionOf(file);
    const runs = [...this.running].filter(({ document }) => sessionOf(document.uri) === session);
    await Promise.all(runs.map((script) => script.done));
    const rolledBack = await Promise.all(engines.map((engine) => engine.endSession(session)));
    if (rolledBack.includes(true)) notify('warning', `The open transaction of ${nameOfFile(file)} was rolled back.`);
  }

  private runsOf(document?: vscode.TextDocument): ScriptRun[] {
    return [...this.running].filter((script) => script.document === document);
  }

  private publishRunning(): void {
    void vscode.commands.executeCommand('setContext', 'lakedeck.sqlRunning', this.running.size > 0);
  }
}
