import assert from 'node:assert/strict';
import { downsample } from '../../src/editor/dashboard/downsample';

describe('the dashboard’s series', () => {
  const initial = { time: 0, queued: 0 };

  it('carry an earlier value into the range, and the last one to its end', () => {
    const points = [
      { time: 5, queued: 3 },
      { time: 150, queued: 1 },
    ];
    assert.deepEqual(downsample(points, initial, { from: 100, to: 200 }), [
      { time: 100, queued: 3 },
      { time: 150, queued: 1 },
      { time: 200, queued: 1 },
    ]);
  });

  it('are bounded, and keep a short burst and its end', () => {
    const points = Array.from({ length: 100_000 }, (_, time) => ({ time, queued: time === 54_321 ? 900 : 0 }));
    const kept = downsample(points, initial, { from: 0, to: 100_000 });
    assert.ok(kept.length <= 604, `${kept.length} points`);
    assert.deepEqual(
      kept.filter(({ queued }) => queued > 0).map(({ queued }) => queued),
      [900],
    );
  });
});
