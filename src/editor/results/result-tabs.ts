import * as vscode from 'vscode';
import type { Result } from '../../core/sql/result';
import { Failure } from '../../protocol/failure';
import type { Cell, PageRequest } from '../../protocol/results';
import type { ResultTab } from '../../protocol/results-page';
import type { ScriptRun } from '../sql/script-run';

/** As much of a statement as a tab's tooltip shows. */
const SQL_LENGTH = 200;

interface Place {
  script: ScriptRun;
  index: number;
}

/** The tabs of the results view, one for each statement. They own their results. */
export class ResultTabs {
  private readonly changed = new vscode.EventEmitter<number[]>();
  /** Names the tabs that were added, changed or removed; none if only the selection moved. */
  readonly onDidChange = this.changed.event;
  private readonly places = new Map<number, Place>();
  private readonly scripts = new Map<ScriptRun, number[]>();
  private lastId = 0;
  private selection?: number;
  /** The run whose progress moves the selection, until the user picks a tab. */
  private followed?: ScriptRun;

  get ids(): number[] {
    return [...this.places.keys()];
  }

  get selected(): number | undefined {
    return this.selection;
  }

  /** Replaces the earlier tabs, but for those of a run that still has work to do: its outcome must be seen. */
  add(script: ScriptRun): void {
    for (const earlier of this.scripts.keys()) if (!earlier.running || earlier.onlyFetching) this.remove(earlier);

    const firstId = this.lastId + 1;
    const ids = script.statements.map((_, index) => firstId + index);
    this.lastId += ids.length;
    ids.forEach((id, index) => this.places.set(id, { script, index }));
    this.scripts.set(script, ids);
    this.followed = script;
    this.selection = firstId;
    script.onDidChangeStatement((index) => {
      if (this.followed === script) this.selection = firstId + script.mostTelling;
      this.changed.fire([firstId + index]);
    });
    this.changed.fire(ids);
  }

  clearFinished(): void {
    for (const script of this.scripts.keys()) if (!script.running) this.remove(script);
  }

  select(id: number): void {
    if (!this.places.has(id)) return;
    this.followed = undefined;
    this.selection = id;
    this.changed.fire([]);
  }

  placeOf(id: number): Place | undefined {
    return this.places.get(id);
  }

  describe(id: number): ResultTab | undefined {
    const place = this.places.get(id);
    if (!place) return undefined;
    const { script, index } = place;
    const { status, elapsedMs, rowCount, rowsChanged, waitingFor, error } = script.stateOf(index);
    const sql = script.statements[index]?.text.slice(0, SQL_LENGTH).replace(/\s+/g, ' ') ?? '';
    const facts = { status, elapsedMs, rowCount, rowsChanged, waitingFor, error: error?.message };
    const stopReason = status === 'cancelled' ? script.stopReason : undefined;
    return { id, number: index + 1, sql, origin: script.originOf(index), stopReason, ...facts };
  }

  resultOf(id: number): Result | undefined {
    const place = this.places.get(id);
    return place?.script.stateOf(place.index).result;
  }

  async page(id: number, request: PageRequest): Promise<Cell[][]> {
    const result = this.resultOf(id);
    if (!result) throw new Failure('This result is closed.');
    return result.page(request);
  }

  private remove(script: ScriptRun): void {
    const ids = this.scripts.get(script) ?? [];
    this.scripts.delete(script);
    for (const id of ids) this.places.delete(id);
    if (this.followed === script) this.followed = undefined;
    if (this.selection !== undefined && !this.places.has(this.selection)) [this.selection] = this.places.keys();
    void script.discard();
    this.changed.fire(ids);
  }
}
