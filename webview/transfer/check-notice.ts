import type { TemplateResult } from 'lit';
import type { TransferAction, TransferView } from '../../src/protocol/transfer-page';
import { button, primaryButton } from '../shared/controls';
import { notice } from '../shared/notice';

export interface CheckActions {
  act: (action: TransferAction) => void;
  applyRemedy: (label: string) => void;
}

/** What the dry run behind the page has found, with the next steps. */
export function checkNotice({ check, form, rows }: TransferView, { act, applyRemedy }: CheckActions): TemplateResult {
  const { status, message } = check;
  const remedies = check.remedies.map((label) => button(label, () => applyRemedy(label)));
  const step = (label: string, action: TransferAction): TemplateResult[] => [primaryButton(label, () => act(action))];
  switch (status) {
    case 'checking':
      return notice({ tone: 'neutral', icon: 'loading', message });
    case 'incomplete':
      return notice({
        tone: 'warning',
        icon: 'warning',
        message,
        buttons: form ? [] : step('Open as text', 'openText'),
      });
    case 'untrusted':
      return notice({ tone: 'warning', icon: 'shield', message, buttons: step('Manage trust', 'trust') });
    case 'needs-password':
      return notice({ tone: 'warning', icon: 'key', message, buttons: step('Enter password…', 'enterPassword') });
    case 'refused': {
      // The rows above say the same, beside their columns.
      const foldedAs = rows.some(({ misfits }) => misfits.length > 0) ? 'The whole message' : undefined;
      return notice({ tone: 'bad', icon: 'error', message, buttons: remedies, foldedAs });
    }
    case 'passed':
      // A source that is already loaded has a sentence in place of a plan.
      if (!message.startsWith('Source:')) return notice({ tone: 'good', icon: 'pass', message, buttons: remedies });
      return notice({ tone: 'good', icon: 'pass', message: `${verdict(rows)}\n${message}`, foldedAs: 'The plan' });
  }
}

function verdict(rows: TransferView['rows']): string {
  if (rows.some(({ misfits }) => misfits.length > 0))
    return 'Ready to run. The rows that do not fit will be set aside.';
  const changes = rows.some(({ losses }) => losses.length > 0);
  return changes ? 'Ready to run. Some values will change, as you have allowed.' : 'Ready to run. Every value fits.';
}
