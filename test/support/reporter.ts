import Mocha from 'mocha';

/** Mocha's usual report, closed by one plain line that CI can read. */
class Reporter extends Mocha.reporters.Spec {
  constructor(runner: Mocha.Runner, options: Mocha.MochaOptions) {
    super(runner, options);
    runner.once('end', () => {
      const { passes, failures, pending } = this.stats;
      console.log(`${passes} passed, ${failures} failed, ${pending} skipped`);
    });
  }
}

// Mocha wants the class to be the module itself.
module.exports = Reporter;
