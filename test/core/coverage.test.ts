import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countRows } from '../../src/core/sources/parquet-scan';
import { commitRecord, coverageOf } from '../../src/core/transfer/coverage';
import { findOutstanding } from '../../src/core/transfer/outstanding';

function sourceOf(sizes: number[], location = '/data', only = (_file: number) => true) {
  const files = sizes.map((rows, id) => {
    return { id, path: `${location}/${id}`, name: `${id}`, fingerprint: `f${id}`, modified: 1, rowGroups: [{ rows }] };
  });
  return { location, files: files.filter(({ id }) => only(id)) };
}

const rowsIn = (source, pieces): string[] =>
  pieces.flatMap(({ file, start, end }) =>
    Array.from({ length: end - start }, (_, row) => `${source.files[file].id}:${start + row}`),
  );
const allRows = (source): string[] =>
  rowsIn(
    source,
    source.files.map(({ rowGroups }, file) => ({ file, start: 0, end: rowGroups[0].rows })),
  );

/** A keyless table and its ledger. */
class Model {
  rows: string[] = [];
  loads = [];

  ask(source, { mode = 'append', again = false } = {}) {
    const countPresent = async (pieces) => rowsIn(source, pieces).filter((row) => this.rows.includes(row)).length;
    const { loads } = this;
    return findOutstanding({ source, table: 't', mode, again, mapping: 'by name', loads, keyed: false, countPresent });
  }

  /** A run in partitions of `size` rows. With `commits`, it crashes after committing those that are true. */
  async run(source, options, { size, commits } = { size: 3, commits: undefined }) {
    const { pieces, resumes, again } = await this.ask(source, options);
    const series = resumes?.series ?? `series ${this.loads.length}`;
    const partitions = pieces
      .flatMap(({ file, start, end }) =>
        Array.from({ length: Math.ceil((end - start) / size) }, (_, part) => [
          { file, start: start + part * size, end: Math.min(end, start + (part + 1) * size) },
        ]),
      )
      .filter((_, place) => !commits || commits[place % commits.length]);
    const records = partitions.map((partition) => commitRecord(source, partition, 0));
    this.loads.push({
      series,
      again,
      location: source.location,
      mapping: 'by name',
      finished: false,
      commits: records,
    });
    this.rows.push(...rowsIn(source, partitions.flat()));
    if (!commits) for (const load of this.loads) load.finished ||= load.series === series;
  }

  assertHolds(rows: string[]): void {
    assert.deepEqual(this.rows.toSorted(), rows.toSorted());
  }
}

const sizes = fc.array(fc.nat(12), { minLength: 1, maxLength: 5 });
const crash = fc.record({ size: fc.integer({ min: 1, max: 7 }), commits: fc.array(fc.boolean(), { minLength: 1 }) });
const crashes = fc.array(crash, { maxLength: 4 });
const holds = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 1, numRuns: 300 });

describe('What is left to load', () => {
  it('is, with what is loaded, each row once', () =>
    holds(sizes, crashes, async (sizes, crashes) => {
      const [source, model] = [sourceOf(sizes), new Model()];
      for (const crash of crashes) await model.run(source, {}, crash);
      const { loaded, remaining } = coverageOf(source, model.loads);
      model.assertHolds(rowsIn(source, loaded));
      assert.deepEqual(rowsIn(source, [...loaded, ...remaining]).sort(), allRows(source).sort());
    }));

  it('completes an append after any crashes, wherever the source has moved', () =>
    holds(sizes, crashes, async (sizes, crashes) => {
      const model = new Model();
      for (const [place, crash] of crashes.entries()) await model.run(sourceOf(sizes, `/at/${place % 3}`), {}, crash);
      await model.run(sourceOf(sizes), {});
      model.assertHolds(allRows(sourceOf(sizes)));
      assert.deepEqual((await model.ask(sourceOf(sizes, '/at/0'))).pieces, []);
    }));

  it('adds one copy for each --again that is completed', () =>
    holds(sizes, fc.array(crashes, { maxLength: 3 }), async (sizes, rounds) => {
      const [source, model] = [sourceOf(sizes), new Model()];
      await model.run(source, {});
      for (const crashes of rounds) {
        for (const crash of crashes) await model.run(source, { again: true }, crash);
        await model.run(source, { again: true });
      }
      model.assertHolds([0, ...rounds].flatMap(() => allRows(source)));
    }));

  it('doubles no row in any run of incremental loads, as files come and go', () =>
    holds(sizes, fc.array(fc.tuple(fc.nat(31), fc.option(crash))), async (sizes, runs) => {
      const model = new Model();
      const options = { mode: 'incremental' };
      for (const [mask, crash] of runs) {
        const some = sourceOf(sizes, '/data', (file) => (mask & (1 << file)) !== 0);
        await model.run(some, options, crash ?? undefined);
      }
      await model.run(sourceOf(sizes), options);
      model.assertHolds(allRows(sourceOf(sizes)));
    }));

  it('is never decided for an append whose table has lost a row, or whose file has changed', () =>
    holds(sizes, crash, fc.nat(), async (sizes, crash, chosen) => {
      const [source, model] = [sourceOf(sizes), new Model()];
      await model.run(source, {}, crash);
      fc.pre(model.rows.length > 0);
      const [lost] = model.rows.splice(chosen % model.rows.length, 1);
      await assert.rejects(model.ask(source), /1 of those .* no longer there/);
      source.files[parseInt(lost)].fingerprint = 'other';
      await assert.rejects(model.ask(source), /source has changed/);
    }));

  it('is everything for a replace, after an unfinished one of a wider source', async () => {
    const model = new Model();
    await model.run(sourceOf([2, 2]), { mode: 'replace' }, { size: 2, commits: [true] });
    const narrower = { ...sourceOf([2]), location: '/data/0' };
    const { pieces, resumes } = await model.ask(narrower, { mode: 'replace' });
    assert.deepEqual([countRows(pieces), resumes], [2, undefined]);
  });
});
