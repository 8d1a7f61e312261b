import type { EngineFigures, PlottedLoad } from '../../src/protocol/dashboard-page';
import type { ScaleEvent } from '../../src/protocol/engine-events';
import { formatDollars } from '../../src/protocol/usage';
import { formatCount } from '../../src/protocol/wording';

export interface Series {
  title: string;
  note: string;
  color: string;
  points: { time: number; value: number }[];
  format: (value: number) => string;
  /** The axis reaches at least this far. */
  leastTop: number;
  isWhole: boolean;
  decisions: ScaleEvent[];
}

export function chartsOf({ load, cost, decisions }: EngineFigures): Series[] {
  const pointsOf = (measure: (point: PlottedLoad) => number): Series['points'] =>
    load.map((point) => ({ time: point.time, value: measure(point) }));
  const counts = { format: formatCount, leastTop: 2, isWhole: true, decisions: [] };
  return [
    {
      ...counts,
      title: 'Clusters',
      note: decisions.length > 0 ? '▲ scaled out  ▼ scaled in' : '',
      color: 'var(--busy)',
      points: pointsOf(({ clusters }) => clusters),
      decisions,
    },
    {
      ...counts,
      title: 'Queue',
      note: 'waiting tasks',
      color: 'var(--warning)',
      points: pointsOf(({ queued }) => queued),
    },
    {
      ...counts,
      title: 'Load',
      note: 'slots in use',
      color: 'var(--good)',
      points: pointsOf(({ percent }) => percent),
      format: (percent) => `${percent}%`,
      leastTop: 100,
    },
    {
      title: 'Estimated cost',
      note: 'so far',
      color: 'var(--vscode-charts-purple)',
      points: cost.map(({ time, dollars }) => ({ time, value: dollars })),
      format: formatDollars,
      leastTop: cost.at(-1)?.dollars ? 0 : 1,
      isWhole: false,
      decisions: [],
    },
  ];
}
