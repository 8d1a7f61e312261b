/** Time, as policies and their tests take it. */
export interface Clock {
  now(): number;
  /** Calls `action` at or after `time`, and returns the function that calls that off. */
  at(time: number, action: () => void): () => void;
}

/** Timers stand still while a machine sleeps, so a long wait looks at the clock now and then. */
const LONGEST_TIMER_MS = 30_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  at(time, action): () => void {
    let timer: NodeJS.Timeout;
    const wait = (): void => {
      const check = (): void => {
        (Date.now() >= time ? action : wait)();
      };
      timer = setTimeout(check, Math.min(Math.max(0, time - Date.now()), LONGEST_TIMER_MS));
    };
    wait();
    return () => {
      clearTimeout(timer);
    };
  },
};

/** One pending action, which a later `set` replaces. */
export class Alarm {
  private time = Infinity;
  private callOff: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly action: () => void,
  ) {}

  /** Infinity is never. */
  set(time: number): void {
    if (time === this.time) return;
    this.callOff?.();
    this.time = time;
    const ring = (): void => {
      this.time = Infinity;
      this.action();
    };
    this.callOff = time === Infinity ? undefined : this.clock.at(time, ring);
  }

  /** Brings the action forward to `time`, and never puts it off. */
  setNoLaterThan(time: number): void {
    this.set(Math.min(time, this.time));
  }
}
