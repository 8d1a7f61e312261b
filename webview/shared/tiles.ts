import { html, type TemplateResult } from 'lit';
import './tiles.css';

/** A figure with its label, inside a `dl.tiles`. */
export function tile(label: string, value: string, beside = '', kind = ''): TemplateResult {
  return html`
    <div class="tile ${kind}">
      <dt class="quiet clipped">${label}</dt>
      <dd><b>${value}</b> <span class="quiet">${beside}</span></dd>
    </div>
  `;
}
