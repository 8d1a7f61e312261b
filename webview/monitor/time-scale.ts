const MIN_SPAN_MS = 10;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 6, 12, 24].map((count) => count * HOUR),
].sort((a, b) => a - b);
const TICK_PIXELS = 80;

/** Which part of a run the timeline shows, in milliseconds from the run's start. */
export class TimeScale {
  width = 1;
  total = MIN_SPAN_MS;
  /** Absent while the whole run shows, which then follows it as it grows. */
  private zoomed?: { start: number; span: number };

  get start(): number {
    return this.zoomed?.start ?? 0;
  }

  get span(): number {
    return this.zoomed?.span ?? Math.max(this.total, MIN_SPAN_MS);
  }

  xOf(time: number): number {
    return ((time - this.start) / this.span) * this.width;
  }

  /** What is at `x` stays there. */
  zoom(factor: number, x = this.width / 2): void {
    const span = Math.max(MIN_SPAN_MS, this.span / factor);
    this.moveTo(this.start + ((this.span - span) * x) / this.width, span);
  }

  pan(pixels: number): void {
    this.moveTo(this.start + (pixels / this.width) * this.span, this.span);
  }

  reveal(time: number): void {
    if (time < this.start || time > this.start + this.span) this.moveTo(time - this.span / 2, this.span);
  }

  fit(): void {
    this.zoomed = undefined;
  }

  ticks(): { x: number; label: string }[] {
    const least = (this.span * TICK_PIXELS) / this.width;
    const step = TICK_STEPS.find((candidate) => candidate >= least) ?? Math.ceil(least / HOUR) * HOUR;
    const ticks = [];
    for (let time = Math.ceil(this.start / step) * step; time <= this.start + this.span; time += step) {
      ticks.push({ x: this.xOf(time), label: tickLabel(time, step) });
    }
    return ticks;
  }

  private moveTo(start: number, span: number): void {
    this.zoomed = span < this.total ? { start: Math.max(0, Math.min(start, this.total - span)), span } : undefined;
  }
}

function tickLabel(time: number, step: number): string {
  if (step < SECOND || time < MINUTE) return `${time / SECOND} s`;
  const parts = { h: Math.floor(time / HOUR), min: Math.floor((time % HOUR) / MINUTE), s: (time % MINUTE) / SECOND };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count > 0 ? `${count} ${unit}` : []))
    .join(' ');
}
