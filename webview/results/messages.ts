import { html, nothing, type TemplateResult } from 'lit';
import type { ResultTab } from '../../src/protocol/results-page';
import { countOf } from '../../src/protocol/wording';
import { button, icon } from '../shared/controls';

export function welcome(): TemplateResult {
  const key = navigator.userAgent.includes('Macintosh') ? '⌘ Enter' : 'Ctrl+Enter';
  return html`
    <div class="message quiet">
      <p>Press <kbd>${key}</kbd> in a SQL file to run the statement at the cursor.</p>
      <p>Query a file by its path: <code>SELECT * FROM 'data/orders.parquet'</code></p>
    </div>
  `;
}

export function errorBanner(message: string, reveal?: () => void): TemplateResult {
  return html`
    <div class="error" role="alert">
      ${icon('error')}
      <pre>${message}</pre>
      ${reveal ? button('Go to Error', reveal) : nothing}
    </div>
  `;
}

/** What stands in the grid's place for a statement that has no rows to show. */
export function outcome(tab: ResultTab): TemplateResult | typeof nothing {
  const text = describeOutcome(tab);
  return text === undefined ? nothing : html`<div class="message quiet"><p>${text}</p></div>`;
}

function describeOutcome({ status, rowsChanged, waitingFor }: ResultTab): string | undefined {
  switch (status) {
    case 'queued':
    case 'running':
      if (waitingFor) return `Waiting for ${waitingFor}…`;
      return status === 'queued' ? 'Waiting for its turn…' : 'Running…';
    case 'completed':
      return rowsChanged === undefined ? 'Done.' : `Done: ${countOf(rowsChanged, 'row')} changed.`;
    case 'cancelled':
      return 'Cancelled.';
    case 'skipped':
      return 'Not run, because the run stopped at an earlier statement.';
    case 'failed':
      return undefined;
  }
}
