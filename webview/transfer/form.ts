import { html, type TemplateResult } from 'lit';
import type { TransferForm, TransferView } from '../../src/protocol/transfer-page';
import { checkbox, suggestionList, textInput } from './inputs';

type SetKey = (key: keyof TransferForm, value: string | boolean) => Promise<boolean>;
type KeyOf<Value> = { [Key in keyof TransferForm]: TransferForm[Key] extends Value ? Key : never }[keyof TransferForm];

export function transferForm(form: TransferForm, { targets, modes }: TransferView, set: SetKey): TemplateResult {
  const text = (key: KeyOf<string>, label: string, placeholder: string, suggestions?: string): TemplateResult => html`
    <label class="field ${key}">
      <span class="quiet">${label}</span>
      ${textInput({ label, value: form[key], placeholder, suggestions }, (value) => set(key, value))}
    </label>
  `;
  const flag = (key: KeyOf<boolean>, label: string, meaning: string): TemplateResult =>
    html`<label class="flag" title=${meaning}
      >${checkbox(label, form[key], (value) => set(key, value))}${label}</label
    >`;
  const onMode = ({ target }: Event): void => void set('mode', (target as HTMLSelectElement).value);
  const option = (mode: string): TemplateResult => html`<option .selected=${mode === form.mode}>${mode}</option>`;
  return html`
    <div class="form">
      <div class="form-row">
        ${text('from', 'Source', 'A Parquet file, a folder or a glob')}
        ${text('to', 'Target', 'A connection, warehouse, or a path', 'targets')} ${suggestionList('targets', targets)}
        ${text('table', 'Table', 'None for a file')}
      </div>
      <div class="form-row">
        <label class="field mode">
          <span class="quiet">Mode</span>
          <select aria-label="Mode" @change=${onMode}>
            ${[...new Set([...modes, form.mode])].map(option)}
          </select>
        </label>
        ${text('key', 'Key', 'column, column')} ${text('maxRejected', 'Rows to reject, at most', '0')}
        ${flag('verify', 'Verify', 'Read the target back, and compare it with the source')}
        ${flag('evolve', 'Evolve', 'Add and widen the target’s columns as the source needs')}
      </div>
    </div>
  `;
}
