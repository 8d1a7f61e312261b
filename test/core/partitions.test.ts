import assert from 'node:assert/strict';
import fc from 'fast-check';
import { wholeFiles } from '../../src/core/sources/parquet-scan';
import { packPartitions, slicesOf } from '../../src/core/transfer/partitions';
import { maxPartitionBytes } from '../../src/core/transfer/spec';

const MB = 1024 * 1024;

/** `files` lists each file's row groups as [rows, megabytes]. */
const sourceOf = (files) => ({
  columns: [{}, {}],
  files: files.map((groups) => ({
    rowGroups: groups.map(([rows, size]) => ({ rows, bytes: size * MB, uncompressedBytes: 3 * size * MB })),
  })),
});
const pack = (source, maxMb, slots) => packPartitions(source, wholeFiles(source), maxMb * MB, slots);
const rowCounts = (partitions) =>
  partitions.map((pieces) => pieces.reduce((sum, { start, end }) => sum + end - start, 0));

function bytesOf(source, pieces) {
  let total = 0;
  for (const { file, start, end } of pieces) {
    let first = 0;
    for (const { rows, bytes } of source.files[file].rowGroups) {
      if (rows > 0) total += (Math.max(0, Math.min(end, first + rows) - Math.max(start, first)) * bytes) / rows;
      first += rows;
    }
  }
  return total;
}

describe('Packing partitions', () => {
  const groups = (count, size) => Array.from({ length: count }, () => [1000, size]);

  it('keeps a small source in one transaction', () =>
    assert.deepEqual(rowCounts(pack(sourceOf([groups(3, 1)]), 128, 4)), [3000]));
  it('spreads a source over the slots', () =>
    assert.deepEqual(rowCounts(pack(sourceOf([groups(8, 10)]), 128, 4)), [2000, 2000, 2000, 2000]));
  it('makes whole rounds of the slots', () => assert.equal(pack(sourceOf([groups(36, 10)]), 128, 2).length, 4));
  it('ends a share inside a row group', () =>
    assert.deepEqual(rowCounts(pack(sourceOf([groups(3, 10)]), 128, 2)), [1500, 1500]));
  it('cuts one huge row group', () =>
    assert.deepEqual(rowCounts(pack(sourceOf([groups(1, 100)]), 128, 2)), [500, 500]));
  it('leaves small row groups whole under a tiny limit', () =>
    assert.deepEqual(rowCounts(pack(sourceOf([groups(2, 0.1)]), 1e-6, 2)), [1000, 1000]));
  it('gives an empty source no partition', () => assert.deepEqual(pack(sourceOf([[[0, 0]], []]), 128, 2), []));

  it('covers every row once, in order and within the limit, and so do the slices', () => {
    const group = fc.tuple(
      fc.oneof(fc.constant(0), fc.integer({ min: 100_000, max: 9e6 })),
      fc.double({ min: 0.001, max: 300, noNaN: true }),
    );
    const files = fc.array(fc.array(group, { maxLength: 6 }), { maxLength: 6 });
    const property = fc.property(
      files,
      fc.integer({ min: 1, max: 200 }),
      fc.integer({ min: 1, max: 8 }),
      (layout, maxMb, slots) => {
        const source = sourceOf(layout);
        const partitions = pack(source, maxMb, slots);
        for (const pieces of partitions) assert.ok(bytesOf(source, pieces) <= maxMb * MB * 1.01);
        for (const pieces of [
          partitions.flat(),
          partitions.flatMap((partition) => slicesOf(source, partition)).flat(),
        ]) {
          const joined = [];
          for (const piece of pieces) {
            const last = joined.at(-1);
            if (last?.file === piece.file && last.end === piece.start) last.end = piece.end;
            else joined.push({ ...piece });
          }
          assert.deepEqual(
            joined,
            wholeFiles(source).filter(({ end }) => end > 0),
          );
        }
      },
    );
    fc.assert(property, { seed: 3, numRuns: 200 });
  });

  it('reads sizes as Spark writes them', () => {
    const sizes = [undefined, 4096, '4096', '64k', '128MB', '1g'].map((size) =>
      maxPartitionBytes({ conf: { 'spark.sql.files.maxPartitionBytes': size } }),
    );
    assert.deepEqual(sizes, [128 * MB, 4096, 4096, 65_536, 128 * MB, 1024 * MB]);
  });
});
