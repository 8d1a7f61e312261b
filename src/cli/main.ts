import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../protocol/failure';
import { addReportCommands } from './reports';
import { addSqlCommand } from './sql';
import { say } from './terminal';
import { addTransferCommand } from './transfer';

const FAILED = 1;
const WRONG_CALL = 2;

const program = new Command('lakedeck')
  .description('Query Parquet, CSV and JSON, and load MySQL exactly and fast.')
  .version(version)
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();
addSqlCommand(program);
addTransferCommand(program);
addReportCommands(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
  } else {
    say(messageOf(error));
    process.exitCode = FAILED;
  }
});
