import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import * as z from 'zod';
import { parseJson, validate } from './json-file';
import { readText } from './text-file';

export const CONFIG_FILE = 'lakedeck.json';

const connectionSchema = z.strictObject({
  url: z.string().describe('mysql://USER@HOST:PORT/DATABASE, without the password.'),
});

export const configSchema = z.object({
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

/** Adds or changes a connection, or removes it when there is no URL. The file keeps its comments. */
export async function saveConnection(root: string, name: string, url: string | undefined): Promise<void> {
  const text = await readConfigText(root);
  parseConfig(text); // An edit to a broken file could lose what the user wrote.
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const edits = modify(text, ['connections', name], url === undefined ? undefined : { url }, { formattingOptions });
  await writeFile(join(root, CONFIG_FILE), applyEdits(text, edits));
}

async function readConfigText(root: string): Promise<string> {
  const path = join(root, CONFIG_FILE);
  return existsSync(path) ? readText(path) : '{}\n';
}

function parseConfig(text: string): Config {
  return validate(configSchema, parseJson(text, CONFIG_FILE), CONFIG_FILE);
}
