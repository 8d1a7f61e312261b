import type { Engine } from '../../core/engines/engine';
import type { UsageHistory } from '../../core/usage/history';
import { thisProcess } from '../../core/workspace/owner';
import { RANGES, type EngineFigures, type PlottedLoad, type Range } from '../../protocol/dashboard-page';
import type { LoadPoint } from '../../protocol/usage';
import { actionsOf, describeShape } from '../engines/engine-looks';
import { downsample } from './downsample';

const LISTED_DECISIONS = 100;

export function figuresOf(engine: Engine, history: UsageHistory, range: Range, now: number): EngineFigures {
  const { name, status, reason, isPublic } = engine;
  const { load, cost, decisions, live } = history.of(name);
  const span = { from: now - RANGES[range], to: now };
  const inRange = decisions.filter(({ time }) => Date.parse(time) >= span.from);
  const { pid, host } = thisProcess();
  return {
    engine: name,
    isPublic,
    status,
    reason,
    shape: describeShape(engine),
    elsewhere: live.filter(({ owner }) => owner.pid !== pid || owner.host !== host).length,
    actions: actionsOf(engine),
    range,
    ...span,
    load: downsample(
      load.map(withPercent),
      { time: 0, clusters: 0, capacity: 0, running: 0, queued: 0, percent: 0 },
      span,
    ),
    cost: downsample(cost, { time: 0, dollars: 0 }, span),
    decisions: inRange.slice(-LISTED_DECISIONS),
    earlierDecisions: Math.max(0, inRange.length - LISTED_DECISIONS),
    usage: history.report(),
  };
}

function withPercent(point: LoadPoint): PlottedLoad {
  return { ...point, percent: point.capacity > 0 ? Math.round((point.running / point.capacity) * 100) : 0 };
}
