import { html, nothing, type TemplateResult } from 'lit';
import type { DashboardAction, EngineFigures } from '../../src/protocol/dashboard-page';
import { ESTIMATE_NOTICE, formatDollars, isSpent } from '../../src/protocol/usage';
import { formatBytes, formatCount } from '../../src/protocol/wording';
import { tile } from '../shared/tiles';

/** The engine's usage so far, and the workspace's total against its budget. */
export function usageSection(
  { engine, isPublic, usage }: EngineFigures,
  act: (action: DashboardAction) => TemplateResult,
): TemplateResult {
  const {
    tasks = 0,
    bytesScanned = 0,
    bytesBilled = 0,
    cuHours = 0,
    cuMonths = 0,
    cost = 0,
  } = usage.engines.find((used) => used.engine === engine) ?? {};
  const amounts = isPublic
    ? [
        tile('Tasks', formatCount(tasks)),
        tile('Scanned', formatBytes(bytesScanned)),
        tile('Counted as', formatBytes(bytesBilled)),
      ]
    : [tile('CU-hours', cuHours.toFixed(4)), tile('CU-months', formatCount(cuMonths))];
  const { budget } = usage;
  const limit = budget === undefined ? 'no budget' : `of a budget of ${formatDollars(budget)}`;
  return html`
    <section aria-label="Usage">
      <div class="section-head">
        <h2>Estimated usage</h2>
        <div class="buttons">
          ${budget === undefined ? nothing : act('topUp')} ${act('setBudget')} ${act('editRates')}
        </div>
      </div>
      <dl class="tiles">
        ${amounts} ${tile('This engine', formatDollars(cost))}
        ${tile('Whole workspace', formatDollars(usage.cost), limit, isSpent(usage) ? 'wide bad' : 'wide')}
      </dl>
      ${budget === undefined ? nothing : html`<progress aria-label="Budget spent" .value=${isSpent(usage) ? 1 : usage.cost / budget}></progress>`}
      <p class="quiet">${ESTIMATE_NOTICE}</p>
    </section>
  `;
}
