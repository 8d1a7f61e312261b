import { html, nothing, type TemplateResult } from 'lit';
import type { RunState, StageState, TaskState } from '../../src/protocol/run-state';
import { formatBytes, formatCount } from '../../src/protocol/wording';
import { WindowedList } from '../shared/windowed-list';
import { attemptList, runningTime, shownStatus, statusIcon } from './attempts';
import { StageGraph } from './stage-graph';

const ROW_HEIGHT = 22;

/** The stage graph, the tasks of one stage, and the attempts of one task. */
export class Details {
  private readonly graph: StageGraph;
  private readonly list = new WindowedList('Tasks', ROW_HEIGHT, (row) => this.selectRow(row));
  /** Absent until the user picks something; till then the view follows the run. */
  private picked?: { stage: StageState; task?: number };
  private onlyTroubled = false;
  /** The stage on show, and the numbers of its listed tasks. */
  private shown?: { stage: StageState; tasks: number[] };
  private mustReveal = false;

  constructor(
    private readonly run: RunState,
    private readonly redraw: () => void,
  ) {
    this.graph = new StageGraph(run, (stage) => this.select(stage));
  }

  get selectedTask(): TaskState | undefined {
    return this.picked?.stage.tasks[this.picked.task ?? -1];
  }

  select(stage: StageState, task?: number): void {
    this.picked = { stage, task };
    const selected = this.selectedTask;
    if (selected && !hasTrouble(selected)) this.onlyTroubled = false;
    this.mustReveal = true;
    this.redraw();
  }

  template(now: number): TemplateResult | typeof nothing {
    const stage = this.picked?.stage ?? this.mostTellingStage();
    if (!stage) return nothing;
    const troubled = stage.tasks.flatMap((task, number) => (hasTrouble(task) ? number : []));
    const tasks = this.onlyTroubled && troubled.length > 0 ? troubled : [...stage.tasks.keys()];
    const number = this.picked?.task ?? troubled[0];
    const task = stage.tasks[number ?? -1];
    this.shown = { stage, tasks };
    this.showTasks(stage, tasks, tasks.indexOf(number ?? -1), now);
    return html`
      <section class="details">
        <div class="stages">
          <div class="section-head"><h2>Stages</h2></div>
          ${this.graph.template(stage)}
        </div>
        <div class="tasks">
          <div class="section-head">
            <h2 class="clipped">Tasks · ${stage.title}</h2>
            ${troubled.length > 0 && stage.tasks.length > 1 ? this.filter(troubled.length) : nothing}
          </div>
          <div class="task task-head quiet" aria-hidden="true">
            ${['', '#', 'Task', 'Attempts', 'Rows', 'Bytes', 'Time'].map((name) => html`<span>${name}</span>`)}
          </div>
          ${this.list.element} ${task ? attemptList(this.run, task, now) : nothing}
        </div>
      </section>
    `;
  }

  private showTasks(stage: StageState, tasks: number[], row: number, now: number): void {
    const { list } = this;
    list.show({
      count: tasks.length,
      selected: row < 0 ? undefined : row,
      row: (place) => this.taskRow(stage, tasks[place] ?? 0, now),
    });
    // Once the page is drawn, since the attempts below may shorten the list.
    if (this.mustReveal) queueMicrotask(() => list.reveal(Math.max(0, row)));
    this.mustReveal = false;
  }

  private selectRow(row: number): void {
    if (!this.shown) return;
    this.select(this.shown.stage, this.shown.tasks[row]);
    // The next key may come before the next frame.
    this.showTasks(this.shown.stage, this.shown.tasks, row, this.run.endedAt ?? Date.now());
  }

  /** The one that failed, or is running; of a completed run, the last that moved rows. */
  private mostTellingStage(): StageState | undefined {
    const stages = [...this.run.stages.values()];
    const isTelling = ({ counts, expectedRows }: StageState): boolean =>
      this.run.status === 'completed' ? expectedRows !== undefined : counts.failed > 0;
    return stages.findLast(isTelling) ?? stages.at(-1);
  }

  private filter(count: number): TemplateResult {
    const toggle = (): void => {
      this.onlyTroubled = !this.onlyTroubled;
      this.mustReveal = true;
      this.redraw();
    };
    return html`
      <label class="quiet">
        <input type="checkbox" .checked=${this.onlyTroubled} @change=${toggle} />
        Only the ${formatCount(count)} with errors
      </label>
    `;
  }

  private taskRow(stage: StageState, number: number, now: number): TemplateResult {
    const task = stage.tasks[number];
    if (!task) return html``;
    const { label, attempts, rows, bytes } = task;
    const last = attempts.at(-1);
    const retries = attempts.reduce((sum, attempt) => sum + attempt.retries.length, 0);
    return html`
      <div class="task">
        ${statusIcon(this.run.waiting.has(task) ? 'waiting' : shownStatus(this.run, task.status))}
        <span class="quiet">${formatCount(number + 1)}</span>
        <span class="clipped" title=${label}>${label}</span>
        <span>${attempts.length || ''}${retries > 0 ? `, ${retries} ${retries === 1 ? 'retry' : 'retries'}` : ''}</span>
        <span>${rows > 0 ? formatCount(rows) : ''}</span>
        <span>${bytes > 0 ? formatBytes(bytes) : ''}</span>
        <span>${last ? runningTime(last, now) : ''}</span>
      </div>
    `;
  }
}

function hasTrouble({ attempts }: TaskState): boolean {
  return attempts.some(({ error, retries }) => error !== undefined || retries.length > 0);
}
