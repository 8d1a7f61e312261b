import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Run, RunEnd } from '../../core/runs/run';
import { runScript, type StatementState } from '../../core/sql/run-script';
import type { Statement } from '../../core/sql/statements';
import type { Workbench } from '../../core/workbench';
import { nameOfFile, sessionOf } from '../engines/impact';

const QUEUED: StatementState = { status: 'queued', elapsedMs: 0, rowCount: 0 };

/** A run of some statements of a document. */
export class ScriptRun {
  private readonly statementChanged = new vscode.EventEmitter<number>();
  readonly onDidChangeStatement = this.statementChanged.event;
  readonly done: Promise<RunEnd>;
  running = true;
  /** Why it was cancelled, if not by the user: its engine was suspended or isolated. */
  stopReason?: string;
  private readonly states: StatementState[] = [];
  readonly name: string;
  /** Where the statements began when they were run; the document may change afterwards. */
  private readonly starts: vscode.Position[];
  private readonly run: Run;
  private lastStarted = 0;
  private lastWithRows?: number;

  constructor(
    workbench: Workbench,
    engine: string,
    readonly document: vscode.TextDocument,
    readonly statements: Statement[],
  ) {
    const { uri } = document;
    this.name = nameOfFile(uri);
    this.starts = statements.map(({ start }) => document.positionAt(start));
    this.run = runScript(workbench, {
      title: this.name,
      statements,
      folder: uri.scheme === 'file' ? path.dirname(uri.fsPath) : workbench.root,
      session: sessionOf(uri),
      engine,
      onStatement: (index, state) => this.record(index, state),
    });
    this.done = this.run.done.then((end) => this.finish(end));
  }

  /** The statement to look at: the one that is running or stopped the run, else the last that gave rows. */
  get mostTelling(): number {
    const finished = this.stateOf(this.lastStarted).status === 'completed';
    return finished ? (this.lastWithRows ?? this.lastStarted) : this.lastStarted;
  }

  /** All that is left is to fetch the rest of the last statement's rows, so stopping it undoes no write. */
  get onlyFetching(): boolean {
    const last = this.statements.length - 1;
    if (this.lastWithRows !== last || this.isInTransaction) return false;
    return !/\bRETURNING\b/i.test(this.statements[last]?.text ?? '');
  }

  /** Stopping any statement of a transaction, even a query, undoes all of it. */
  get isInTransaction(): boolean {
    const session = sessionOf(this.document.uri);
    return this.run.engine.clusters.some(({ sessions }) => sessions.get(session) === 'transaction');
  }

  stateOf(index: number): StatementState {
    return this.states[index] ?? QUEUED;
  }

  originOf(index: number): string {
    return `${this.name}:${(this.starts[index]?.line ?? 0) + 1}`;
  }

  /** The place of a statement's error, or else of the statement; nothing if an edit has moved or changed it. */
  rangeOf(index: number, document = this.document): vscode.Range | undefined {
    const statement = this.statements[index];
    if (!statement) return undefined;
    const toRange = ({ start, end }: { start: number; end: number }): vscode.Range =>
      new vscode.Range(document.positionAt(start), document.positionAt(end));
    if (document.getText(toRange(statement)) !== statement.text) return undefined;
    return toRange(this.stateOf(index).error?.span ?? statement);
  }

  async reveal(index: number): Promise<void> {
    const { uri } = this.document;
    const findEditor = (): vscode.TextEditor | undefined =>
      vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    // After openTextDocument, the file would stay open for minutes without its tab, and so would its transaction.
    if (!findEditor()) await vscode.commands.executeCommand('vscode.open', uri);
    const editor = findEditor();
    if (!editor) return;
    const { document, viewColumn } = editor;
    const start = this.starts[index];
    const selection = this.rangeOf(index, document) ?? (start && new vscode.Range(start, start));
    await vscode.window.showTextDocument(document, { selection, viewColumn });
  }

  cancel(): void {
    this.run.cancel();
  }

  /** Stops the run, and frees the disk space of its results. */
  async discard(): Promise<void> {
    if (this.running) this.cancel();
    await this.done;
    this.statementChanged.dispose();
    await Promise.all(this.states.map(async ({ result }) => result?.release()));
  }

  private finish(end: RunEnd): RunEnd {
    this.running = false;
    if (end.status === 'cancelled' && !this.run.signal.aborted) {
      this.stopReason = end.message;
      this.statementChanged.fire(this.lastStarted);
    }
    return end;
  }

  private record(index: number, state: StatementState): void {
    const earlier = this.states[index]?.result;
    // The statement runs again, since its cluster has died.
    if (earlier !== state.result) void earlier?.release();
    this.states[index] = state;
    if (state.status !== 'queued' && state.status !== 'skipped') this.lastStarted = index;
    if (state.result) this.lastWithRows = index;
    this.statementChanged.fire(index);
  }
}
