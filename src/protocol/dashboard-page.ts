import type { ScaleEvent } from './engine-events';
import type { ClusterStatus } from './events';
import type { EngineHistory, LoadPoint, UsageReport } from './usage';

/** The icons are codicons. */
export const STATUS_LOOKS: Record<ClusterStatus, { label: string; icon: string }> = {
  starting: { label: 'Starting', icon: 'loading' },
  running: { label: 'Running', icon: 'circle-filled' },
  suspending: { label: 'Suspending', icon: 'loading' },
  suspended: { label: 'Suspended', icon: 'circle-outline' },
  'changing configuration': { label: 'Changing configuration', icon: 'loading' },
  isolating: { label: 'Isolating', icon: 'loading' },
  isolated: { label: 'Isolated', icon: 'lock' },
  recovering: { label: 'Recovering', icon: 'loading' },
};

/** In milliseconds. */
export const RANGES = { '5 minutes': 300_000, '1 hour': 3_600_000, '24 hours': 86_400_000, '7 days': 604_800_000 };
export type Range = keyof typeof RANGES;

/** The commands that the page may run, with their labels. */
export const DASHBOARD_ACTIONS = {
  startEngine: 'Start',
  suspendEngine: 'Suspend',
  editEngine: 'Edit…',
  topUp: 'Top Up…',
  setBudget: 'Set Budget…',
  editRates: 'Edit Rate Card…',
};
export type DashboardAction = keyof typeof DASHBOARD_ACTIONS;
export type EngineAction = Exclude<DashboardAction, 'setBudget' | 'editRates'>;

export interface PlottedLoad extends LoadPoint {
  /** Of the slots in use. Its peak can't be had from the peaks of the others. */
  percent: number;
}

/** `load` and `cost` begin at `from` and end at `to`, so their last points are the present. */
export interface EngineFigures extends Pick<EngineHistory, 'cost'> {
  load: PlottedLoad[];
  engine: string;
  isPublic: boolean;
  /** In this window. */
  status: ClusterStatus;
  reason?: string;
  shape: string;
  /** The other windows and commands that have the engine up. */
  elsewhere: number;
  actions: EngineAction[];
  range: Range;
  from: number;
  to: number;
  /** The latest in the range, and how many are left out. */
  decisions: ScaleEvent[];
  earlierDecisions: number;
  usage: UsageReport;
}

export interface DashboardView extends EngineFigures {
  engines: string[];
}

/** What the editor calls in the page. */
export interface DashboardPage {
  show(view: DashboardView): void;
}

/** What the page calls in the editor. */
export interface DashboardHost {
  ready(): void;
  choose(choice: { engine?: string; range?: Range }): void;
  act(action: DashboardAction): void;
}
