import { html, render, type TemplateResult } from 'lit';
import { element } from './element';

const SPARE_ROWS = 6;

export interface ListContent {
  count: number;
  selected?: number;
  row(index: number): TemplateResult;
}

/** A list box of equally tall rows, of which only those in view exist. Its element must scroll, and have a height. */
export class WindowedList {
  readonly element = element('div', 'windowed-list');
  private content: ListContent = { count: 0, row: () => html`` };

  constructor(
    label: string,
    private readonly rowHeight: number,
    private readonly onSelect: (index: number) => void,
  ) {
    Object.assign(this.element, { role: 'listbox', ariaLabel: label, tabIndex: 0 });
    this.element.addEventListener('scroll', () => this.draw());
    this.element.addEventListener('keydown', (event) => this.onKeyDown(event));
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  show(content: ListContent): void {
    this.content = content;
    this.draw();
  }

  reveal(index: number): void {
    const { element, rowHeight } = this;
    const top = index * rowHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + rowHeight - element.clientHeight));
    this.draw();
  }

  private draw(): void {
    const { element, rowHeight, content } = this;
    const { count, selected } = content;
    const rowsInView = Math.ceil(element.clientHeight / rowHeight);
    const first = Math.max(0, Math.min(Math.floor(element.scrollTop / rowHeight), count - rowsInView) - SPARE_ROWS);
    const length = Math.min(count - first, rowsInView + 2 * SPARE_ROWS);
    const option = (index: number): TemplateResult => html`
      <div
        role="option"
        id="option-${index}"
        aria-selected=${index === selected}
        aria-posinset=${index + 1}
        aria-setsize=${count}
        .style=${`height: ${rowHeight}px`}
        @click=${(): void => this.onSelect(index)}
      >
        ${content.row(index)}
      </div>
    `;
    const size = `box-sizing: border-box; height: ${count * rowHeight}px; padding-top: ${first * rowHeight}px`;
    const options = Array.from({ length }, (_, place) => option(first + place));
    // Styles are set as properties, since the page's policy refuses them as attributes.
    render(html`<div .style=${`${size}; overflow-anchor: none`}>${options}</div>`, element);
    element.setAttribute('aria-activedescendant', selected === undefined ? '' : `option-${selected}`);
  }

  private onKeyDown(event: KeyboardEvent): void {
    const { count, selected = -1 } = this.content;
    const page = Math.floor(this.element.clientHeight / this.rowHeight);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: count,
      Home: -count,
    };
    const step = steps[event.key];
    if (step === undefined || count === 0) return;
    event.preventDefault();
    this.onSelect(Math.max(0, Math.min(count - 1, selected + step)));
  }
}
