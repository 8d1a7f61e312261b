import type { ClusterStatus } from '../../protocol/events';

export type Status = ClusterStatus;

export type Trigger =
  | 'start'
  /** The processes are up, as configured. */
  | 'ready'
  | 'reconfigure'
  | 'suspend'
  | 'isolate'
  /** No process is left, whether on purpose or not. */
  | 'stopped'
  | 'top up';

const whileUp = { suspend: 'suspending', isolate: 'isolating', stopped: 'suspended' } as const;

/** The life of an engine, and of each of its clusters. */
const TRANSITIONS: Record<Status, Partial<Record<Trigger, Status>>> = {
  suspended: { start: 'starting', isolate: 'isolating' },
  starting: { ...whileUp, ready: 'running' },
  running: { ...whileUp, reconfigure: 'changing configuration' },
  'changing configuration': { ...whileUp, ready: 'running' },
  suspending: { stopped: 'suspended', isolate: 'isolating' },
  isolating: { stopped: 'isolated' },
  isolated: { 'top up': 'recovering' },
  recovering: { ...whileUp, ready: 'running' },
};

/** A trigger that means nothing in a status leaves it as it is. */
export function nextStatus(status: Status, trigger: Trigger): Status {
  return TRANSITIONS[status][trigger] ?? status;
}

/** It has, or is getting, processes that are meant to stay. */
export function isUp(status: Status): boolean {
  return 'suspend' in TRANSITIONS[status];
}

export function isDown(status: Status): boolean {
  return status === 'suspended' || status === 'isolated';
}

export function isMetered(status: Status): boolean {
  return status === 'running' || status === 'changing configuration';
}
