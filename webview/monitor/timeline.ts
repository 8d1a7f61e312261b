import { html, type TemplateResult } from 'lit';
import type { RunState, TaskState } from '../../src/protocol/run-state';
import { countOf } from '../../src/protocol/wording';
import { iconButton } from '../shared/controls';
import { describeAttempt } from './attempts';
import type { Bar, Lanes } from './lanes';
import { TimeScale } from './time-scale';
import { barAt, timelineHeight, TimelinePainter, type Scene } from './timeline-painter';

const ZOOM_STEP = 2;
const LEGEND = { busy: 'Running', good: 'Completed', warning: 'Waiting to retry', bad: 'Failed', idle: 'Stopped' };

/** The event timeline, on a canvas, which the mouse and the keyboard zoom, pan and select in. */
export class Timeline {
  private readonly canvas = Object.assign(document.createElement('canvas'), { tabIndex: 0, role: 'img' });
  private readonly scene: Scene;
  private readonly resizes = new ResizeObserver(() => this.paint());
  /** A change of theme shows as a change of the root's variables. */
  private readonly themes = new MutationObserver(() => this.paint());
  private dragged = 0;

  constructor(
    run: RunState,
    lanes: Lanes,
    private readonly onSelect: (bar: Bar) => void,
  ) {
    this.scene = { run, lanes, scale: new TimeScale(), now: run.startedAt };
    const { canvas } = this;
    canvas.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener('keydown', (event) => this.onKeyDown(event));
    canvas.addEventListener('pointerdown', (event) => {
      this.dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => this.onPointerMove(event));
    canvas.addEventListener('click', ({ offsetX, offsetY }) => {
      const bar = this.dragged < 4 ? barAt(this.scene, offsetX, offsetY) : undefined;
      if (bar) onSelect(bar);
    });
    this.resizes.observe(canvas);
    this.themes.observe(document.documentElement, { attributeFilter: ['style'] });
  }

  template(): TemplateResult {
    return html`
      <section class="timeline">
        <div class="section-head">
          <h2>Event timeline</h2>
          <div class="legend quiet">
            ${Object.entries(LEGEND).map(([color, label]) => html`<span class=${color}>${label}</span>`)}
          </div>
          ${iconButton('zoom-in', 'Zoom in', () => this.move((scale) => scale.zoom(ZOOM_STEP)))}
          ${iconButton('zoom-out', 'Zoom out', () => this.move((scale) => scale.zoom(1 / ZOOM_STEP)))}
          ${iconButton('screen-full', 'Show the whole run', () => this.move((scale) => scale.fit()))}
        </div>
        <div class="canvas-holder">${this.canvas}</div>
      </section>
    `;
  }

  show(now: number, selected: TaskState | undefined): void {
    const { scene } = this;
    Object.assign(scene, { now, selected });
    scene.scale.total = now - scene.run.startedAt;
    const counts = `${countOf(scene.lanes.bars.length, 'attempt')} on ${countOf(scene.lanes.clusters.size, 'cluster')}`;
    this.canvas.ariaLabel = `Event timeline: ${counts}. Left and right select an attempt; plus and minus zoom.`;
    this.paint();
  }

  close(): void {
    this.resizes.disconnect();
    this.themes.disconnect();
  }

  private paint(): void {
    const { canvas, scene } = this;
    const height = timelineHeight(scene.lanes);
    canvas.style.height = `${height}px`;
    scene.scale.width = Math.max(1, canvas.clientWidth);
    canvas.width = scene.scale.width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext('2d');
    context?.scale(devicePixelRatio, devicePixelRatio);
    if (context) new TimelinePainter(context, scene).paint();
  }

  private move(change: (scale: TimeScale) => void): void {
    change(this.scene.scale);
    this.paint();
  }

  /** A plain wheel scrolls the page. A pinch comes as a wheel with Ctrl. */
  private onWheel(event: WheelEvent): void {
    const { ctrlKey, metaKey, deltaX, deltaY, offsetX } = event;
    if (ctrlKey || metaKey) this.move((scale) => scale.zoom(2 ** (-deltaY / 200), offsetX));
    else if (Math.abs(deltaX) > Math.abs(deltaY)) this.move((scale) => scale.pan(deltaX));
    else return;
    event.preventDefault();
  }

  private onPointerMove({ buttons, movementX, offsetX, offsetY }: PointerEvent): void {
    if (buttons === 1) {
      this.dragged += Math.abs(movementX);
      this.move((scale) => scale.pan(-movementX));
      return;
    }
    const { scene, canvas } = this;
    const bar = barAt(scene, offsetX, offsetY);
    canvas.style.cursor = bar ? 'pointer' : '';
    canvas.title = bar
      ? `${bar.stage.tasks[bar.task]?.label ?? ''}\n${describeAttempt(scene.run, bar.attempt, bar.number, scene.now)}`
      : '';
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const side = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const factor = { '+': ZOOM_STEP, '=': ZOOM_STEP, '-': 1 / ZOOM_STEP, '0': 0 }[event.key];
    if (factor !== undefined) this.move((scale) => (factor ? scale.zoom(factor) : scale.fit()));
    else if (side === undefined) return;
    else if (event.shiftKey) this.move((scale) => scale.pan((side * scale.width) / 4));
    else this.selectNeighbour(side);
    event.preventDefault();
  }

  private selectNeighbour(side: number): void {
    const { lanes, selected, run, scale } = this.scene;
    const isSelected = ({ stage, task }: Bar): boolean => stage.tasks[task] === selected;
    const place = side > 0 ? lanes.bars.findLastIndex(isSelected) : lanes.bars.findIndex(isSelected);
    const bar = place < 0 ? lanes.bars.at(side > 0 ? 0 : -1) : lanes.bars[place + side];
    if (!bar) return;
    scale.reveal(bar.start - run.startedAt);
    this.onSelect(bar);
  }
}
