import { Cron } from 'croner';
import { Alarm } from '../clock';
import type { Engine } from './engine';
import type { Schedule } from './settings';

const REASON = 'Its schedule says so.';

export interface ScheduledStep {
  action: 'start' | 'suspend';
  time: number;
}

/** The first step after `time`. */
export function nextStep(schedule: Schedule, time: number): ScheduledStep | undefined {
  const steps = (['suspend', 'start'] as const).flatMap((action) => {
    const pattern = schedule[action];
    const next = pattern && new Cron(pattern, { timezone: schedule.timeZone }).nextRun(new Date(time));
    return next ? [{ action, time: next.getTime() }] : [];
  });
  return steps.sort((a, b) => a.time - b.time)[0];
}

/** Suspends and starts an engine as its schedule says, until the returned function is called. */
export function followSchedule(engine: Engine, schedule: Schedule): () => void {
  const { clock } = engine;
  let due = nextStep(schedule, clock.now());
  const alarm = new Alarm(clock, () => {
    // After a machine has slept, only the latest of the missed steps counts.
    let latest = due;
    while (due && due.time <= clock.now()) [latest, due] = [due, nextStep(schedule, due.time)];
    if (latest?.action === 'suspend') void engine.suspend(REASON);
    else if (engine.status === 'suspended') engine.start(REASON);
    alarm.set(due?.time ?? Infinity);
  });
  alarm.set(due?.time ?? Infinity);
  return () => {
    alarm.set(Infinity);
  };
}
