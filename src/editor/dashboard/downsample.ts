const BUCKETS = 300;

/**
 * The steps of a series from `from` to `to`, in a bounded number of points. `initial` holds before the first.
 * Each slice of time keeps its peaks and its last values, so neither a short burst nor its end is lost.
 */
export function downsample<Point extends { time: number } & Record<keyof Point, number>>(
  points: Point[],
  initial: Point,
  { from, to }: { from: number; to: number },
): Point[] {
  const measures = Object.keys(initial).filter((key) => key !== 'time') as (keyof Point)[];
  const buckets = new Map<number, { peak: Point; last?: Point }>();
  let before = initial;
  for (const point of points) {
    if (point.time < from) {
      before = point;
      continue;
    }
    const place = Math.min(BUCKETS, Math.floor(((point.time - from) / (to - from)) * BUCKETS));
    const bucket = buckets.get(place);
    if (bucket) {
      for (const key of measures) if (point[key] > bucket.peak[key]) bucket.peak[key] = point[key];
      bucket.last = point;
    } else {
      buckets.set(place, { peak: { ...point } });
    }
  }
  const kept = [...buckets.values()].flatMap(({ peak, last }) => (last ? [peak, last] : [peak]));
  return [
    { ...before, time: from },
    ...kept.sort((a, b) => a.time - b.time),
    { ...(points.at(-1) ?? initial), time: to },
  ];
}
