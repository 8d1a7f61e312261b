import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { FieldLink, MappingRow, TransferView } from '../../src/protocol/transfer-page';
import { countOf, formatCount } from '../../src/protocol/wording';
import { icon } from '../shared/controls';
import { checkbox, suggestionList, textInput } from './inputs';

export interface MappingActions {
  map: (link: FieldLink, target: string) => Promise<boolean>;
  allow: (column: string, loss: string, allowed: boolean) => Promise<boolean>;
}

const CHANGES = { create: 'new', add: 'added', widen: 'widened' };
const LOSS_WORDS: Record<string, string> = { round: 'rounded', cut: 'cut', null: 'made NULL' };

/** Source fields and target columns side by side. */
export class MappingTable {
  private filter = '';
  private onlyProblems = false;

  constructor(
    private readonly actions: MappingActions,
    private readonly redraw: () => void,
  ) {}

  template({ rows, source, targetColumns = [], losses, check }: TransferView): TemplateResult | typeof nothing {
    if (!source || rows.length === 0) return nothing;
    const filled = new Set(rows.map(({ target }) => target?.toLowerCase()));
    const unfilled = targetColumns.filter(({ name }) => !filled.has(name.toLowerCase()));
    const loaded = rows.filter(({ target }) => target !== undefined).length;
    const counts = `${formatCount(loaded)} of ${countOf(rows.length, 'field')} · ${countOf(source.rows, 'row')} in ${countOf(source.files, 'file')}`;
    const shown = rows.map((row, place) => ({ row, place })).filter(({ row }) => this.matches(row));
    return html`
      <section class="mapping ${losses.length > 0 ? 'with-losses' : ''}" aria-busy=${check.status === 'checking'}>
        <div class="mapping-head">
          <h2>Fields</h2>
          <span class="quiet counts">${counts}</span>
          ${this.filters(rows.filter(hasFindings).length)}
        </div>
        <div class="rows" role="table" aria-label="Fields">
          <div class="row head quiet" role="row">
            ${['', 'Source field', 'Type', '', 'Target column', 'Type', ...(losses.length > 0 ? ['Allow'] : [])].map(
              (name) => html`<span role="columnheader">${name}</span>`,
            )}
          </div>
          ${repeat(
            shown,
            ({ place }) => place,
            ({ row }) => guard([JSON.stringify(row), losses], () => this.row(row, losses)),
          )}
          ${unfilled.length > 0 ? unfilledColumns(unfilled) : nothing}
        </div>
        ${guard([unfilled.map(({ name }) => name).join()], () =>
          suggestionList(
            'columns',
            unfilled.map(({ name }) => name),
          ),
        )}
      </section>
    `;
  }

  private matches(row: MappingRow): boolean {
    const isNamed = [row.source, row.target].some((name) => name?.toLowerCase().includes(this.filter.toLowerCase()));
    return isNamed && (!this.onlyProblems || hasFindings(row));
  }

  private filters(problems: number): TemplateResult {
    const onInput = ({ target }: Event): void => {
      this.filter = (target as HTMLInputElement).value;
      this.redraw();
    };
    const onToggle = (): void => {
      this.onlyProblems = !this.onlyProblems;
      this.redraw();
    };
    const toggle = html`
      <label class="flag">
        <input type="checkbox" .checked=${this.onlyProblems} @change=${onToggle} />
        Only the ${formatCount(problems)} with findings
      </label>
    `;
    return html`
      ${problems > 0 || this.onlyProblems ? toggle : nothing}
      <input type="text" aria-label="Filter fields" placeholder="Filter" .value=${this.filter} @input=${onInput} />
    `;
  }

  private row(row: MappingRow, losses: readonly string[]): TemplateResult {
    const { source, sourceType = '', target, targetType = '', change } = row;
    const map = (name: string): Promise<boolean> => this.actions.map({ source, target }, name);
    const input = {
      label: `Column for ${source}`,
      value: target ?? '',
      placeholder: 'not loaded',
      suggestions: 'columns',
    };
    return html`
      <div class="row ${target === undefined ? 'left-out' : ''}" role="row">
        <span role="cell">${checkbox(`Load ${source}`, target !== undefined, (on) => map(on ? source : ''))}</span>
        <span role="cell" class="clipped name" title=${source}>${source}</span>
        <span role="cell" class="clipped type" title=${sourceType}>${sourceType}</span>
        <span role="cell" class="quiet arrow">${target === undefined ? nothing : icon('arrow-right')}</span>
        <span role="cell">${textInput(input, map)}</span>
        <span role="cell" class="clipped type" title=${targetType}
          >${targetType}${change ? html`<span class="badge">${CHANGES[change]}</span>` : nothing}</span
        >
        ${losses.length > 0 ? html`<span role="cell" class="allow">${this.allows(row, losses)}</span>` : nothing}
        ${findings(row)}
      </div>
    `;
  }

  private allows({ target, allowed }: MappingRow, losses: readonly string[]): TemplateResult[] {
    if (target === undefined) return [];
    return losses.map((loss) => {
      const isOn = allowed.includes(loss);
      const toggle = (): void => void this.actions.allow(target, loss, !isOn);
      return html`<button aria-label="Allow ${loss} in ${target}" aria-pressed=${isOn} @click=${toggle}>
        ${loss}
      </button>`;
    });
  }
}

function hasFindings({ misfits, losses, isTargetMissing, sourceType }: MappingRow): boolean {
  return misfits.length + losses.length > 0 || isTargetMissing || sourceType === undefined;
}

function findings({ misfits, losses, isTargetMissing, sourceType }: MappingRow): TemplateResult[] {
  const line = (kind: 'error' | 'warning', text: string): TemplateResult =>
    html`<span role="cell" class="finding ${kind}">${icon(kind)}<span>${text}</span></span>`;
  return [
    ...(sourceType === undefined ? [line('error', 'The source has no such field.')] : []),
    ...(isTargetMissing ? [line('error', 'The table has no such column. Pick another, or turn on Evolve.')] : []),
    ...misfits.map(({ rows, problem }) => line('error', `${countOf(rows, 'value')} won’t fit: ${problem}.`)),
    ...losses.map(({ rows, loss }) =>
      line('warning', `${countOf(rows, 'value')} will be ${LOSS_WORDS[loss] ?? loss}.`),
    ),
  ];
}

function unfilledColumns(columns: NonNullable<TransferView['targetColumns']>): TemplateResult {
  const row = (name: string, type: string): TemplateResult => html`
    <div class="row unfilled quiet" role="row">
      <span role="cell" class="note">keeps its default</span>
      <span role="cell" class="clipped name" title=${name}>${name}</span>
      <span role="cell" class="clipped type" title=${type}>${type}</span>
    </div>
  `;
  return html`${columns.map(({ name, type }) => row(name, type))}`;
}
