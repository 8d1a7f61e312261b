// Plain inputs: a wide table has thousands of them, which is too many for the toolkit's.
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

/** Sends an edit to the file. It tells whether the edit was made. */
export type Commit<Value> = (value: Value) => Promise<boolean>;

export interface TextInput {
  label: string;
  value: string;
  placeholder?: string;
  /** The id of a `datalist`. */
  suggestions?: string;
}

/** Enter, or leaving the field, commits it; Escape puts the file's text back. */
export function textInput(
  { label, value, placeholder, suggestions }: TextInput,
  commit: Commit<string>,
): TemplateResult {
  const onChange = async ({ target }: Event): Promise<void> => {
    const input = target as HTMLInputElement;
    if (!(await commit(input.value))) input.value = value;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const input = event.target as HTMLInputElement;
    if (event.key === 'Escape') input.value = value;
    // Save must not miss what is being typed.
    if (event.key === 's' && (event.ctrlKey || event.metaKey) && input.value !== value) void onChange(event);
  };
  return html`
    <input
      type="text"
      spellcheck="false"
      aria-label=${label}
      placeholder=${placeholder ?? nothing}
      list=${suggestions ?? nothing}
      .value=${value}
      @change=${onChange}
      @keydown=${onKeyDown}
    />
  `;
}

export function checkbox(label: string, checked: boolean, commit: Commit<boolean>): TemplateResult {
  const onChange = async ({ target }: Event): Promise<void> => {
    const input = target as HTMLInputElement;
    if (!(await commit(input.checked))) input.checked = checked;
  };
  return html`<input type="checkbox" aria-label=${label} .checked=${live(checked)} @change=${onChange} />`;
}

export function suggestionList(id: string, names: readonly string[]): TemplateResult {
  return html`<datalist id=${id}>${names.map((name) => html`<option value=${name}></option>`)}</datalist>`;
}
