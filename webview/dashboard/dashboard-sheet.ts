import { html, nothing, render, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import {
  DASHBOARD_ACTIONS,
  RANGES,
  STATUS_LOOKS,
  type DashboardAction,
  type DashboardHost,
  type DashboardView,
  type Range,
} from '../../src/protocol/dashboard-page';
import type { Remote } from '../../src/protocol/rpc';
import { formatCount } from '../../src/protocol/wording';
import { button, icon, primaryButton } from '../shared/controls';
import { tile } from '../shared/tiles';
import { Chart } from './chart';
import { decisionKey, decisionList } from './decisions';
import { chartsOf } from './series';
import { usageSection } from './usage';

/** The whole page: one engine's status, charts and decisions, and the workspace's usage. */
export class DashboardSheet {
  private readonly charts = new Map<string, Chart>();
  private view?: DashboardView;
  /** The decision that the charts point out. */
  private pointedAt?: string;

  constructor(
    private readonly container: HTMLElement,
    private readonly host: Remote<DashboardHost>,
  ) {}

  show(view = this.view): void {
    if (!view) return;
    this.view = view;
    const pointAt = (key?: string): void => {
      this.pointedAt = key;
      this.show();
    };
    const act = (action: DashboardAction, isPrimary = false): TemplateResult =>
      (isPrimary ? primaryButton : button)(DASHBOARD_ACTIONS[action], () => void this.host.act(action));
    render(
      html`
        ${this.heading(view, act)} ${presentLoad(view)}
        <section aria-label="Over time">
          <div class="section-head">
            <h2>Over time</h2>
            ${this.rangeChoice(view)}
          </div>
          <div class="charts">${this.drawCharts(view)}</div>
        </section>
        ${usageSection(view, act)} ${view.isPublic ? nothing : decisionList(view, pointAt)}
      `,
      this.container,
    );
  }

  private heading(
    view: DashboardView,
    act: (action: DashboardAction, isPrimary: boolean) => TemplateResult,
  ): TemplateResult {
    const { engine, engines, status, reason, shape, elsewhere, actions } = view;
    const { label, icon: name } = STATUS_LOOKS[status];
    const facts = [label, shape];
    if (elsewhere > 0)
      facts.push(`also up in ${elsewhere} other ${elsewhere === 1 ? 'window or command' : 'windows or commands'}`);
    const choose = (event: Event): void => void this.host.choose({ engine: (event.target as HTMLSelectElement).value });
    return html`
      <header data-status=${status}>
        ${icon(name)}
        <div class="titles">
          <h1 class="clipped">${engine}</h1>
          <div class="quiet" role="status">${facts.join(' · ')}</div>
          ${reason === undefined ? nothing : html`<div class="quiet">${reason}</div>`}
        </div>
        <div class="buttons">
          <select aria-label="Engine" @change=${choose}>
            ${engines.map((each) => html`<option value=${each} .selected=${live(each === engine)}>${each}</option>`)}
          </select>
          ${actions.map((action) => act(action, action === 'topUp'))}
        </div>
      </header>
    `;
  }

  private rangeChoice({ range }: DashboardView): TemplateResult {
    const option = (each: Range): TemplateResult =>
      html`<button aria-pressed=${each === range} @click=${() => void this.host.choose({ range: each })}>
        ${each}
      </button>`;
    return html`<div class="ranges" role="group" aria-label="Range">
      ${(Object.keys(RANGES) as Range[]).map(option)}
    </div>`;
  }

  private drawCharts(view: DashboardView): TemplateResult[] {
    const pointedAt = view.decisions.find((decision) => decisionKey(decision) === this.pointedAt);
    return chartsOf(view).map((series) => {
      const chart = this.charts.get(series.title) ?? new Chart();
      this.charts.set(series.title, chart);
      chart.show({ series, from: view.from, to: view.to, pointedAt });
      return html`<figure>
        <figcaption>${series.title} <span class="quiet">${series.note}</span></figcaption>
        ${chart.holder}
      </figure>`;
    });
  }
}

function presentLoad({ load }: DashboardView): TemplateResult {
  const { clusters = 0, capacity = 0, running = 0, queued = 0, percent = 0 } = load.at(-1) ?? {};
  return html`
    <dl class="tiles" aria-label="Now">
      ${tile('Clusters', formatCount(clusters))}
      ${tile('Running', formatCount(running), `of ${formatCount(capacity)} slots`)}
      ${tile('Queued', formatCount(queued))} ${tile('Load', `${percent}%`)}
    </dl>
  `;
}
