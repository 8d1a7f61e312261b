import { homedir } from 'node:os';
import path from 'node:path';

export const projectRoot = path.resolve(__dirname, '..', '..');
export const distFolder = path.join(projectRoot, 'dist');
export const cliPath = path.join(distFolder, 'cli.js');

/** Programs installed for tests and benchmarks. Outside the checkout, so that fresh clones share them. */
export const toolsFolder = process.env.LAKEDECK_TOOLS ?? path.join(homedir(), '.cache', 'lakedeck-tools');
