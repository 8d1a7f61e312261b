import { html, nothing, render } from 'lit';
import { messageOf } from '../../src/protocol/failure';
import type { Remote } from '../../src/protocol/rpc';
import type { TransferAction, TransferHost, TransferPage, TransferView } from '../../src/protocol/transfer-page';
import { button, iconButton, primaryButton } from '../shared/controls';
import { notice } from '../shared/notice';
import { checkNotice } from './check-notice';
import { transferForm } from './form';
import { MappingTable } from './mapping-table';

/** The whole page. It keeps no copy of its own: each edit goes to the file, and comes back from there. */
export class TransferSheet {
  private view?: TransferView;
  private readonly table: MappingTable;
  /** Why the last edit was not made. */
  private refusal?: string;

  constructor(
    private readonly container: HTMLElement,
    private readonly host: Remote<TransferHost>,
  ) {
    this.table = new MappingTable(
      {
        map: (link, target) => this.edit(host.map(link, target)),
        allow: (column, loss, allowed) => this.edit(host.allow(column, loss, allowed)),
      },
      () => this.draw(),
    );
  }

  update(changed: Parameters<TransferPage['update']>[0]): void {
    const parts = Object.entries(changed).map(([part, value]) => [part, value ?? undefined]);
    this.view = { ...this.view, ...Object.fromEntries(parts) } as TransferView;
    this.draw();
  }

  private async edit(making: Promise<void>): Promise<boolean> {
    this.refusal = await making.then(() => undefined, messageOf);
    this.draw();
    return this.refusal === undefined;
  }

  private draw(): void {
    const { view, host, refusal } = this;
    if (!view) return;
    const act = (action: TransferAction): void => void host.act(action);
    const applyRemedy = (label: string): void => void this.edit(host.applyRemedy(label));
    // The notices come last, since their changing height would move the rows under the mouse.
    const page = html`
      <header class="buttons">
        <h1>Transfer</h1>
        ${iconButton('refresh', 'Check again', () => act('checkAgain'))} ${button('Dry run', () => act('dryRun'))}
        ${primaryButton('Run', () => act('run'))}
      </header>
      ${view.form ? transferForm(view.form, view, (key, value) => this.edit(host.set(key, value))) : nothing}
      ${this.table.template(view)}
      ${refusal === undefined ? nothing : notice({ tone: 'warning', icon: 'warning', message: refusal })}
      ${checkNotice(view, { act, applyRemedy })}
    `;
    render(page, this.container);
  }
}
