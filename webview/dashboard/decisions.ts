import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { EngineFigures } from '../../src/protocol/dashboard-page';
import type { ScaleEvent } from '../../src/protocol/engine-events';
import { countOf } from '../../src/protocol/wording';
import { icon } from '../shared/controls';

export function decisionKey({ time, cluster, direction }: ScaleEvent): string {
  return `${time} ${cluster} ${direction}`;
}

export function describeDecision({ direction, clusters, cluster }: ScaleEvent): string {
  return `Scaled ${direction} to ${clusters}, ${direction === 'out' ? 'adding' : 'removing'} ${cluster}`;
}

export function formatTime(time: number | string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'medium' });
}

/** Newest first. The one under the pointer or the focus is pointed out in the charts. */
export function decisionList(
  { decisions, earlierDecisions, range }: EngineFigures,
  pointAt: (key?: string) => void,
): TemplateResult {
  const row = (decision: ScaleEvent): TemplateResult => {
    const [enter, leave] = [(): void => pointAt(decisionKey(decision)), (): void => pointAt()];
    return html`
      <li tabindex="0" @pointerenter=${enter} @focus=${enter} @pointerleave=${leave} @blur=${leave}>
        ${icon(decision.direction === 'out' ? 'triangle-up' : 'triangle-down')}
        <time class="quiet">${formatTime(decision.time)}</time>
        <span><b>${describeDecision(decision)}.</b> ${decision.reason}</span>
      </li>
    `;
  };
  return html`
    <section aria-label="Scaling decisions">
      <div class="section-head"><h2>Scaling decisions</h2></div>
      <ol class="decisions">
        ${repeat(decisions.toReversed(), decisionKey, row)}
      </ol>
      ${decisions.length === 0 ? html`<p class="quiet">None in the last ${range}. An engine scales if it has elastic clusters.</p>` : nothing}
      ${earlierDecisions > 0 ? html`<p class="quiet">And ${countOf(earlierDecisions, 'earlier decision')}.</p>` : nothing}
    </section>
  `;
}
