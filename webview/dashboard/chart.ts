import * as Plot from '@observablehq/plot';
import type { ScaleEvent } from '../../src/protocol/engine-events';
import { element } from '../shared/element';
import { describeDecision, formatTime } from './decisions';
import type { Series } from './series';

const HEIGHT = 140;
const PIXELS_PER_TICK = 110;
const DAY_MS = 86_400_000;

interface Scene {
  series: Series;
  from: number;
  to: number;
  pointedAt?: ScaleEvent;
}

/** One series over time, as wide as its holder. */
export class Chart {
  readonly holder = element('div', 'chart');
  private scene?: Scene;
  private pointer?: PointerEvent;

  constructor() {
    new ResizeObserver(() => this.draw()).observe(this.holder);
    this.holder.addEventListener('pointermove', (event) => (this.pointer = event));
    this.holder.addEventListener('pointerleave', () => (this.pointer = undefined));
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.draw();
  }

  private draw(): void {
    const { scene, holder, pointer } = this;
    if (!scene || holder.clientWidth === 0) return;
    const svg = plot(scene, holder.clientWidth);
    // The page's policy refuses Plot's own style sheet.
    svg.querySelector('style')?.remove();
    svg.setAttribute('role', 'img');
    holder.replaceChildren(svg);
    // The tip would otherwise vanish at each update.
    if (pointer)
      svg.dispatchEvent(new PointerEvent('pointermove', { clientX: pointer.clientX, clientY: pointer.clientY }));
  }
}

function plot({ series, from, to, pointedAt }: Scene, width: number): Element {
  const { title, points, color, format, leastTop, isWhole, decisions } = series;
  const peak = Math.max(...points.map(({ value }) => value));
  const steps = { x: ({ time }: { time: number }) => new Date(time), y: 'value', curve: 'step-after' } as const;
  const timeOf = ({ time }: ScaleEvent): Date => new Date(time);
  const spansDays = to - from > DAY_MS;
  const tick: Intl.DateTimeFormatOptions = spansDays ? { weekday: 'short' } : { hour: 'numeric', minute: '2-digit' };
  const tips = [
    ...points.map(({ time, value }) => ({ time, value, text: `${formatTime(time)}: ${format(value)}` })),
    ...decisions.map((each) => ({
      time: Date.parse(each.time),
      value: each.clusters,
      text: `${describeDecision(each)}. ${each.reason}`,
    })),
  ];
  const explained = new Set(decisions.map(({ time }) => Math.round(Date.parse(time) / 1000)));
  return Plot.plot({
    width,
    height: HEIGHT,
    marginTop: 10,
    marginRight: 14,
    marginBottom: 22,
    marginLeft: 62,
    ariaLabel: `${title}: ${format(points.at(-1)?.value ?? 0)} now, at most ${format(peak)}`,
    x: {
      type: 'time',
      domain: [from, to],
      ticks: spansDays ? 'day' : Math.min(5, width / PIXELS_PER_TICK),
      tickSize: 3,
      tickFormat: (time: Date) => time.toLocaleString(undefined, tick),
    },
    y: {
      domain: [0, Math.max(peak, leastTop)],
      nice: isWhole ? 2 : 3,
      ticks: isWhole ? 2 : 3,
      tickSize: 0,
      tickFormat: format,
      grid: true,
      label: null,
    },
    marks: [
      Plot.areaY(points, { ...steps, fill: color, fillOpacity: 0.15 }),
      Plot.lineY(points, { ...steps, stroke: color }),
      Plot.ruleX(pointedAt ? [pointedAt] : [], { x: timeOf, strokeDasharray: '3 2' }),
      Plot.dot(decisions, {
        x: timeOf,
        y: 'clusters',
        symbol: 'triangle',
        rotate: ({ direction }: ScaleEvent) => (direction === 'out' ? 0 : 180),
        r: 4,
        fill: 'currentColor',
        className: 'decision-marks',
      }),
      Plot.tip(
        // A decision's reason goes before the bare number of the same moment.
        tips.filter(({ time }, place) => place >= points.length || !explained.has(Math.round(time / 1000))),
        Plot.pointerX({ x: steps.x, y: 'value', title: 'text', lineWidth: 28, lineHeight: 1.3, stroke: 'var(--line)' }),
      ),
    ],
  });
}
