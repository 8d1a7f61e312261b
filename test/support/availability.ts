import { ProgramUnavailable } from '../../scripts/programs/program';

/** A first run may have to install the program. */
const setUpTimeLimitMs = 15 * 60_000;

/** A `before` hook that skips its suite, by name, when a program can't be had. With CI=true the suite fails instead. */
export function beforeOrSkip(setUp: () => Promise<unknown>): void {
  before(async function () {
    this.timeout(setUpTimeLimitMs);
    try {
      await setUp();
    } catch (error) {
      if (!(error instanceof ProgramUnavailable) || process.env.CI === 'true') throw error;
      console.warn(`Skipping "${this.test?.parent?.fullTitle()}": ${error.message}`);
      this.skip();
    }
  });
}
