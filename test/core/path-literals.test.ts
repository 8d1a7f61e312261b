import assert from 'node:assert/strict';
import { findPathLiterals } from '../../src/core/sql/path-literals';

describe('Finding paths in SQL', () => {
  const cases = {
    "SELECT 'x.csv' FROM 'a.csv' a JOIN 'b.csv' USING (id), 'c.csv' AS c ORDER BY 1, 'y.csv'": [
      'table a.csv named',
      'table b.csv',
      'table c.csv named',
    ],
    "FROM (FROM 'it''s.csv' SELECT 1, 'x.csv') WHERE a IN ('y.csv', 'z.csv')": ["table it's.csv"],
    "SELECT trim(a FROM 'x.csv'), a IS NOT DISTINCT FROM 'y.csv', 'z.csv'": [],
    "SELECT DISTINCT ON (a) * FROM 'a.csv'": ['table a.csv'],
    "FROM read_csv('a.csv', delim = ',', names = ['x', 'y'])": ['read a.csv'],
    "FROM read_parquet(['a', 'b'], filename = 'f')": ['read a', 'read b'],
    "COPY (FROM 'a.csv') TO 'b.csv' (DELIMITER ';')": ['table a.csv', 'write b.csv'],
    "SELECT 'abc' GLOB ('a*') FROM read_kind('a.doc'), read_parquet('data/' || 'a.parquet'), glob('*.csv')": [
      'read *.csv',
    ],
    "COPY t FROM 'a.csv'": ['read a.csv'],
    "ATTACH 'other.duckdb' AS other": ['write other.duckdb'],
    "ATTACH ':memory:' AS scratch": [],
    "FROM 's3://bucket/a.parquet'": [],
    'DESCRIBE "a.parquet"': ['described a.parquet'],
    "FROM (VALUES ('a.csv'), ('b.csv')) t, x: 'c.csv' JOIN u ON a IN ('d.csv')": ['table c.csv named'],
    'FROM "a.csv".orders': [],
    "FROM ('a.csv' JOIN 'b.csv' USING (id))": ['table a.csv', 'table b.csv'],
    "DELETE FROM t USING 'a.csv' WHERE t.id = a.id": ['table a.csv'],
    "MERGE INTO t USING 'a.csv' s ON t.id = s.id WHEN MATCHED THEN UPDATE SET a = 1, b = 'x.csv'": [
      'table a.csv named',
    ],
  };
  for (const [sql, expected] of Object.entries(cases)) {
    it(sql, () => {
      const found = findPathLiterals(sql).map(
        ({ use, path, aliased }) => `${use} ${path}${use === 'table' && aliased ? ' named' : ''}`,
      );
      assert.deepEqual(found, expected);
    });
  }
});
