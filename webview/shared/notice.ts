import { html, nothing, type TemplateResult } from 'lit';
import { icon } from './controls';
import './notice.css';

export type Tone = 'good' | 'bad' | 'warning' | 'neutral';

export interface Notice {
  tone: Tone;
  icon: string;
  /** Its first line is the headline. Further lines that start with a dash are a list. */
  message: string;
  buttons?: TemplateResult[];
  /** Shows only the headline, until this link is clicked. */
  foldedAs?: string;
}

export function notice({ tone, icon: name, message, buttons = [], foldedAs }: Notice): TemplateResult {
  const [headline, ...lines] = message.split('\n');
  const body = html`<div class="notice-lines" tabindex="0">${lines.map(line)}</div>`;
  const rest =
    foldedAs === undefined
      ? body
      : html`<details>
          <summary>${foldedAs}</summary>
          ${body}
        </details>`;
  return html`
    <section class="notice ${tone}">
      ${icon(name)}
      <div class="notice-text">
        <p class="headline" role="status">${headline}</p>
        ${lines.length > 0 ? rest : nothing}
        ${buttons.length > 0 ? html`<div class="buttons">${buttons}</div>` : nothing}
      </div>
    </section>
  `;
}

function line(text: string): TemplateResult {
  return text.startsWith('- ') ? html`<p class="item">${text.slice(2)}</p>` : html`<p>${text}</p>`;
}
