import type { RunState } from './run-state';

/** What can be done with a run. Each is a command that takes the run's id. */
export type RunAction = 'cancelRun' | 'retryRunNow' | 'resumeRun' | 'openRejectedRows';

/** What the editor knows of a run beyond its events. */
export interface RunStanding {
  interrupted: boolean;
  actions: RunAction[];
  /** The labels of the changes with which a transfer could run again. */
  remedies: string[];
}

/** What the editor calls in the page. */
export interface MonitorPage {
  /**
   * The events since the last call, as a JSON array: the editor copies a message several times, and text far faster
   * than objects. A `run-start` begins another run.
   */
  append(events: string): void;
  /** First sent once the page has all of the log so far. */
  setStanding(standing: RunStanding): void;
}

/** What the page calls in the editor. */
export interface MonitorHost {
  /** The page has loaded, or loaded again, and knows nothing yet. */
  ready(): void;
  act(action: RunAction): void;
  runWithRemedy(label: string): void;
}

/** For the tree and the monitor alike. Icons are codicons. */
export const RUN_LOOKS: Record<RunState['status'], { label: string; icon: string }> = {
  running: { label: 'Running', icon: 'loading' },
  completed: { label: 'Completed', icon: 'pass' },
  failed: { label: 'Failed', icon: 'error' },
  cancelled: { label: 'Cancelled', icon: 'circle-slash' },
  interrupted: { label: 'Interrupted', icon: 'debug-disconnect' },
};
