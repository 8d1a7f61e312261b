import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { PUBLIC_ENGINE } from '../engines/public-engine';
import { engineSchema } from '../engines/settings';
import { ratesSchema } from '../usage/rates';
import { setInJson } from './json-edits';
import { parseJson, validate } from './json-file';
import { readText } from './text-file';

export const CONFIG_FILE = 'lakedeck.json';

const connectionSchema = z.strictObject({
  url: z.string().describe('mysql://USER@HOST:PORT/DATABASE, without the password.'),
});

export const engineNameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u, 'an engine’s name has letters, digits, and . _ or -')
  .refine((name) => name !== PUBLIC_ENGINE, 'the public engine needs no entry, and can’t be changed');

export const configSchema = z.object({
  engines: z.record(engineNameSchema, engineSchema).default({}).describe('Private engines, by name.'),
  budget: z
    .number()
    .min(0)
    .optional()
    .describe('Dollars of estimated usage, in all, after which private engines are isolated.'),
  rates: ratesSchema.prefault({}).describe('The prices behind the usage estimate. Nobody is charged.'),
  connections: z.record(z.string(), connectionSchema).default({}).describe('MySQL servers, by name.'),
});

export type Config = z.output<typeof configSchema>;

/** The nearest folder with a lakedeck.json, else `folder` itself. */
export function findWorkspace(folder: string): string {
  for (let candidate = folder; ; candidate = dirname(candidate)) {
    if (existsSync(join(candidate, CONFIG_FILE))) return candidate;
    if (dirname(candidate) === candidate) return folder;
  }
}

export async function readConfig(root: string): Promise<Config> {
  return parseConfig(await readConfigText(root));
}

/** Adds or changes a connection, or removes it when there is no URL. */
export function saveConnection(root: string, name: string, url: string | undefined): Promise<void> {
  return editConfig(root, [[['connections', name], url === undefined ? undefined : { url }]]);
}

/** Sets values, or removes those that are undefined. The file keeps its comments, and is never left invalid. */
export async function editConfig(root: string, changes: [path: string[], value: unknown][]): Promise<void> {
  let text = await readConfigText(root);
  parseJson(text, CONFIG_FILE); // An edit to a broken file could lose what the user wrote.
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const [path, value] of changes) text = setInJson(text, path, value, formattingOptions);
  parseConfig(text);
  await writeFile(join(root, CONFIG_FILE), text);
}

export async function readConfigText(root: string): Promise<string> {
  const path = join(root, CONFIG_FILE);
  return existsSync(path) ? readText(path) : '{}\n';
}

export function parseConfig(text: string): Config {
  return validate(configSchema, parseJson(text, CONFIG_FILE), CONFIG_FILE);
}
