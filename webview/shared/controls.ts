// The toolkit is archived, so no other module names it or its elements.
import { provideVSCodeDesignSystem, vsCodeButton, vsCodeTextField, type TextField } from '@vscode/webview-ui-toolkit';
import { html, type TemplateResult } from 'lit';
import './page.css';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeTextField());

/** A codicon; `loading` spins. */
export function icon(name: string): TemplateResult {
  const spin = name === 'loading' ? 'codicon-modifier-spin' : '';
  return html`<span class="codicon codicon-${name} ${spin}" aria-hidden="true"></span>`;
}

export function button(label: string, onClick: () => void): TemplateResult {
  return html`<vscode-button appearance="secondary" @click=${onClick}>${label}</vscode-button>`;
}

export function primaryButton(label: string, onClick: () => void): TemplateResult {
  return html`<vscode-button appearance="primary" @click=${onClick}>${label}</vscode-button>`;
}

export function iconButton(name: string, label: string, onClick: () => void, disabled = false): TemplateResult {
  return html`
    <vscode-button appearance="icon" aria-label=${label} title=${label} ?disabled=${disabled} @click=${onClick}>
      ${icon(name)}
    </vscode-button>
  `;
}

/** A field that acts on Enter, and is emptied if `onEnter` accepts its text. */
export function commandField(label: string, onEnter: (text: string) => boolean): TemplateResult {
  const onKeyDown = (event: KeyboardEvent): void => {
    const field = event.currentTarget as TextField;
    if (event.key === 'Enter' && onEnter(field.value)) field.value = '';
  };
  return html`<vscode-text-field size="11" placeholder=${label} @keydown=${onKeyDown}></vscode-text-field>`;
}
