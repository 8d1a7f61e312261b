// Runs inside the extension host.
import Mocha from 'mocha';
import { writeFileSync } from 'node:fs';

export interface HostResult {
  title: string;
  state: 'passed' | 'failed' | 'skipped';
  error?: { message: string; stack?: string };
}

/** Runs the suites that `defineSuites` defines, and writes each test's outcome to `resultsFile`. */
export async function runSuites(defineSuites: () => void, resultsFile: string): Promise<void> {
  const results: HostResult[] = [];
  const mocha = new Mocha({ timeout: 60_000, reporter: Mocha.reporters.Base });
  // The suites are in this bundle, not in files for mocha to load, so set up `describe` and `it` by hand.
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  defineSuites();

  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', (test) => results.push({ title: test.fullTitle(), state: 'passed' }))
      .on('pending', (test) => results.push({ title: test.fullTitle(), state: 'skipped' }))
      .on('fail', (test, { message, stack }) =>
        results.push({ title: test.fullTitle(), state: 'failed', error: { message, stack } }),
      );
  });
  writeFileSync(resultsFile, JSON.stringify(results));
}
