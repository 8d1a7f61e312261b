import assert from 'node:assert/strict';
import fc from 'fast-check';
import { splitStatements, statementAt } from '../../src/core/sql/statements';

const texts = (sql) => splitStatements(sql).map(({ text }) => text);

describe('Splitting statements', () => {
  const cases = {
    'strings with doubled quotes': [`SELECT 'a;''b'; SELECT 2`, [`SELECT 'a;''b'`, 'SELECT 2']],
    'a backslash in a plain string': [String.raw`SELECT '\'; SELECT 2`, [String.raw`SELECT '\'`, 'SELECT 2']],
    'escape strings': [
      String.raw`SELECT e'\';'; SELECT E'\\'; 3`,
      [String.raw`SELECT e'\';'`, String.raw`SELECT E'\\'`, '3'],
    ],
    'a name that ends in e': [String.raw`SELECT date'\'; 2`, [String.raw`SELECT date'\'`, '2']],
    'quoted names': ['SELECT 1 AS "a;""b"; 2', ['SELECT 1 AS "a;""b"', '2']],
    'dollar quotes': ['SELECT $$;$$, $é$ $$; $é$; 2', ['SELECT $$;$$, $é$ $$; $é$', '2']],
    'parameters and dollars in names': ['SELECT $1, a$b$; SELECT $x', ['SELECT $1, a$b$', 'SELECT $x']],
    'nested comments': ['/* a /* ; */ ; */ SELECT /* ; */ 1; /**/', ['SELECT /* ; */ 1']],
    'line comments, with any line end': ["-- it's;\rSELECT 1 -- ;\r\n; -- end", ['SELECT 1']],
    'empty statements, a byte-order mark and odd spaces': ['\ufeff;;\u00a0SELECT 1\u200b; \n ;', ['SELECT 1']],
    'an unclosed string': ["SELECT 1; SELECT 'a; b", ['SELECT 1', "SELECT 'a; b"]],
    'an unclosed comment, which the engine must see': ['SELECT 1; /* a; b', ['SELECT 1', '/* a; b']],
  };
  for (const [name, [sql, expected]] of Object.entries(cases)) it(name, () => assert.deepEqual(texts(sql), expected));

  it('gives back the statements that were joined, at their places', () => {
    const noise = fc.string({
      unit: fc.constantFrom(';', "'", '"', '\\', '$', '--', '/*', '*/', '\n', 'é', '😀', ' '),
    });
    const comment = fc.oneof(
      noise.map((text) => `--${text.replaceAll('\n', '')}\n`),
      noise.map((text) => `/* /* ${text.replace(/[*/]/g, '')} */ ; */`),
    );
    const token = fc.oneof(
      fc.constantFrom('SELECT', '名前', '1', '+', '$1'),
      noise.map((text) => `'${text.replaceAll("'", "''")}'`),
      noise.map((text) => `e'${text.replace(/['\\]/g, '\\$&')}'`),
      noise.map((text) => `"${text.replaceAll('"', '""')}"`),
      noise.map((text) => `$tag$${text}$tag$`),
    );
    const statement = fc.tuple(token, fc.array(fc.tuple(comment, token))).map((parts) => parts.flat(2).join(' '));
    const property = fc.property(fc.array(fc.tuple(comment, statement, comment)), (parts) => {
      const sql = parts.map((part) => part.join(' ')).join(';');
      const found = splitStatements(sql).map(({ start, end }) => sql.slice(start, end));
      assert.deepEqual(
        found,
        parts.map(([, text]) => text),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('finds the statement that the cursor is in or follows', () => {
    const statements = splitStatements(' SELECT 1;  SELECT 2');
    const found = [0, 5, 10, 12, 20].map((offset) => statementAt(statements, offset).text);
    assert.deepEqual(found, ['SELECT 1', 'SELECT 1', 'SELECT 1', 'SELECT 2', 'SELECT 2']);
  });
});
