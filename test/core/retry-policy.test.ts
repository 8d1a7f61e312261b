import assert from 'node:assert/strict';
import { retryWait } from '../../src/core/runs/retry-policy';

describe('The retry policy', () => {
  it('waits 1, 2, 4 … 2,048 seconds, and has no 13th retry', () => {
    const seconds = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048];
    assert.deepEqual(
      Array.from({ length: 13 }, (_, place) => retryWait(place + 1)),
      [...seconds.map((wait) => wait * 1000), undefined],
    );
  });
});
