import { html, render } from 'lit';
import type { EventOf, LogEvent } from '../../src/protocol/events';
import type { MonitorHost, RunStanding } from '../../src/protocol/monitor-page';
import type { Remote } from '../../src/protocol/rpc';
import { RunState } from '../../src/protocol/run-state';
import { Details } from './details';
import { heading, notices } from './heading';
import { Lanes } from './lanes';
import { overview } from './overview';
import { Timeline } from './timeline';

/** A countdown and the bars of running tasks move while no event comes. */
const CLOCK_MS = 200;

/** The whole page, for one run. However many events arrive, it draws at most once a frame. */
export class RunView {
  private readonly run: RunState;
  private readonly lanes: Lanes;
  private readonly timeline: Timeline;
  private readonly details: Details;
  private standing?: RunStanding;
  private frame?: number;
  private clock?: number;

  constructor(
    private readonly container: HTMLElement,
    private readonly host: Remote<MonitorHost>,
    start: EventOf<'run-start'>,
  ) {
    this.run = new RunState(start);
    this.lanes = new Lanes(this.run);
    this.details = new Details(this.run, () => this.drawSoon());
    this.timeline = new Timeline(this.run, this.lanes, ({ stage, task }) => this.details.select(stage, task));
  }

  append(events: LogEvent[]): void {
    for (const event of events) {
      this.run.apply(event);
      this.lanes.add(event);
    }
    this.drawSoon();
  }

  setStanding(standing: RunStanding): void {
    this.standing = standing;
    if (standing.interrupted) this.run.interrupt();
    this.drawSoon();
  }

  close(): void {
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    clearTimeout(this.clock);
    this.timeline.close();
    this.container.remove();
  }

  private drawSoon(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.draw();
    });
  }

  private draw(): void {
    const { run, standing, host, timeline, details } = this;
    // Half of a finished run's log would look like a run that is going on.
    if (!standing) {
      render(html`<p class="quiet">Reading the run’s log…</p>`, this.container);
      return;
    }
    const now = run.endedAt ?? Date.now();
    const page = html`
      ${heading(run, standing, host)} ${notices(run, standing, host, now)} ${overview(run, now)} ${timeline.template()}
      ${details.template(now)}
    `;
    render(page, this.container);
    timeline.show(now, details.selectedTask);
    clearTimeout(this.clock);
    if (run.status === 'running') this.clock = setTimeout(() => this.drawSoon(), CLOCK_MS);
  }
}
