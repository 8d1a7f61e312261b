import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { ResultTab, TabStatus } from '../../src/protocol/results-page';
import { icon } from '../shared/controls';

const STATUS_ICONS: Record<TabStatus, string> = {
  queued: 'clock',
  running: 'loading',
  completed: 'check',
  failed: 'error',
  cancelled: 'circle-slash',
  skipped: 'debug-step-over',
};

export function tabStrip(tabs: ResultTab[], selected: number, select: (id: number) => void): TemplateResult {
  const tabButton = (tab: ResultTab): TemplateResult => html`
    <button
      role="tab"
      class=${tab.status}
      aria-selected=${tab.id === selected}
      aria-label="${tab.number}, ${tab.status}: ${tab.sql}"
      tabindex=${tab.id === selected ? 0 : -1}
      title="${tab.origin}&#10;${tab.sql}"
      @click=${(): void => select(tab.id)}
    >
      ${icon(STATUS_ICONS[tab.status])}<span class="quiet">${tab.number}</span><span class="sql">${tab.sql}</span>
    </button>
  `;
  return html`
    <nav role="tablist" aria-label="Statements" @keydown=${moveBetweenTabs} @wheel=${scrollSideways}>
      ${tabs.map((tab) => guard([tab, tab.id === selected], () => tabButton(tab)))}
    </nav>
  `;
}

export function revealSelectedTab(page: HTMLElement): void {
  page.querySelector('[role="tab"][aria-selected="true"]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

function moveBetweenTabs(event: KeyboardEvent): void {
  const strip = event.currentTarget as HTMLElement;
  const tab = event.target as HTMLElement;
  const targets: Record<string, Element | null> = {
    ArrowLeft: tab.previousElementSibling ?? strip.lastElementChild,
    ArrowRight: tab.nextElementSibling ?? strip.firstElementChild,
    Home: strip.firstElementChild,
    End: strip.lastElementChild,
  };
  const target = targets[event.key];
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
  target.click();
}

function scrollSideways(event: WheelEvent): void {
  (event.currentTarget as HTMLElement).scrollLeft += event.deltaY;
}
