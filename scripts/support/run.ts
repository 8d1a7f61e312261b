import { execFile, spawn, type ExecFileOptions, type SpawnOptions } from 'node:child_process';
import { atExit } from './cleanup';

/** Runs a program to its end and returns its standard output. A failure carries the end of what it printed. */
export function run(program: string, args: string[], options: ExecFileOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const settings = { maxBuffer: 64 * 1024 * 1024, ...options, encoding: 'utf8' as const };
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const output = (stdout + stderr).slice(-2000) || error.message;
      reject(new Error(`${program} ${args.join(' ')} failed:\n${output}`, { cause: error }));
    });
    atExit(() => child.kill());
    child.stdin?.end();
  });
}

/** Runs a program on this process's terminal and returns its exit code. */
export function runInForeground(program: string, args: string[], options: SpawnOptions = {}): Promise<number> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: 'inherit', ...options });
    atExit(() => child.kill());
    child.on('error', reject).on('close', (code) => resolve(code ?? 1));
  });
}
