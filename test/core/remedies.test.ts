import assert from 'node:assert/strict';
import { globSync } from 'tinyglobby';
import { readFileSync } from 'node:fs';
import { projectRoot } from '../../scripts/support/paths';
import { inEditorWords, remediesIn, withRemedy } from '../../src/editor/transfer/remedies';

describe("core's messages in the editor", () => {
  const cases: [message: string, worded: string, labels: string[]][] = [
    ['Use --again to load it once more.', 'Use Load Again to load it once more.', ['Load Again']],
    ['Use --mode upsert or --mode replace.', 'Use "mode": "upsert" or "mode": "replace".', ['Upsert', 'Replace']],
    ['Use --evolve to add it, or --map.', 'Use "evolve" to add it, or "map".', ['Evolve the Table']],
    [
      'with --allow unit price=round or --allow unit price=null.',
      'with "allow": { "unit price": "round" } or "allow": { "unit price": "null" }.',
      ['Round unit price', 'Allow NULL in unit price'],
    ],
    ['aside with --max-rejected 1200.', 'aside with "maxRejected": 1200.', ['Reject 1,200 Rows']],
    ['Name it, with --table or "table".', 'Name it, with "table".', []],
    ['No: --evolve is not supported there.', 'No: "evolve" is not supported there.', []],
    ['"a \\" --mode replace" in x--again.parquet', '"a \\" --mode replace" in x--again.parquet', []],
  ];
  for (const [message, worded, labels] of cases) {
    it(message, () => {
      assert.deepEqual([inEditorWords(message), remediesIn(message).map(({ label }) => label)], [worded, labels]);
    });
  }

  it('knows every flag that a transfer names', () => {
    const files = globSync('src/core/transfer/**/*.ts', { cwd: projectRoot, absolute: true });
    const flags = new Set(
      files.flatMap((file) => readFileSync(file, 'utf8').match(/(?<=[\s`'])--[a-z][a-z-]+/g) ?? []),
    );
    assert.ok(flags.has('--again'));
    assert.deepEqual(
      [...flags].filter((flag) => inEditorWords(`use ${flag} 1`).includes('--')),
      [],
    );
  });

  it('adds a loss to those that a column already has', () => {
    const order = { folder: '/', spec: { from: 'a', to: 'b', allow: { Price: 'round' as const } } };
    const [remedy] = remediesIn('with --allow price=null');
    assert.deepEqual(withRemedy(order, remedy).spec.allow, { Price: ['round', 'null'] });
  });
});
