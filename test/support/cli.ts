import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { atExit, tempFolder } from '../../scripts/support/cleanup';
import { cliPath } from '../../scripts/support/paths';

export interface CliOptions {
  /** An empty temporary folder by default. */
  cwd?: string;
  /** Added to this process's environment, from which Lakedeck's own variables are left out. */
  env?: NodeJS.ProcessEnv;
  input?: string;
}

export interface CliResult {
  /** Null when a signal ended the command. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface RunningCli {
  child: ChildProcessWithoutNullStreams;
  finished: Promise<CliResult>;
}

/** Runs the built command line to its end. */
export function lakedeck(args: string[], options: CliOptions = {}): Promise<CliResult> {
  return spawnLakedeck(args, options).finished;
}

/** Starts the built command line, for tests that watch or kill it. */
export function spawnLakedeck(args: string[], { cwd = tempFolder('cli'), env, input }: CliOptions = {}): RunningCli {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LAKEDECK_'));
  const child = spawn(process.execPath, [cliPath, ...args], { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  atExit(() => child.kill('SIGKILL'));

  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  // A command may exit without reading its input.
  child.stdin.on('error', () => undefined).end(input);

  const finished = new Promise<CliResult>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child, finished };
}
