import { existsSync } from 'node:fs';
import * as path from 'node:path';
import * as vscode from 'vscode';
import { cancellation } from '../../protocol/failure';
import { withoutIcons } from '../shared/plain-text';
import { askChoice, type Choice, type Frame } from '../shared/prompts';
import { portablePath } from '../shared/workspace';

/** Any more can be typed or browsed to. */
const MAX_SUGGESTED_FILES = 200;
const SEARCH_TIME_LIMIT_MS = 1500;

type SourceChoice = Choice<string | { browse: 'file' | 'folder' }>;

/** A file, folder or glob, relative to `root` where it lies inside. */
export async function askSource(frame: Frame, root: string): Promise<string> {
  const files = await findParquetFiles(root);
  const folders = [...new Set(files.map((file) => path.posix.dirname(file)))].filter((folder) => folder !== '.');
  const answer = await askChoice(frame, {
    placeholder: 'What to load? Pick a file or folder, or type a path or a glob such as data/2026-*.parquet',
    choices: [
      ...folders.map((folder) => choice(folder, 'folder', folder)),
      ...files.map((file) => choice(file, 'file', file)),
      choice('Browse for a file…', 'go-to-file', { browse: 'file' }),
      choice('Browse for a folder…', 'folder-opened', { browse: 'folder' }),
    ],
    typed: (text) => {
      const isSearch = files.some((file) => file.includes(text)) && !existsSync(path.resolve(root, text));
      return isSearch ? undefined : { ...choice(text, 'edit', text), description: 'this path or glob' };
    },
  });
  if (typeof answer === 'string') return answer;

  const [chosen] =
    (await vscode.window.showOpenDialog({
      title: frame.title,
      defaultUri: vscode.Uri.file(root),
      canSelectFiles: answer.browse === 'file',
      canSelectFolders: answer.browse === 'folder',
    })) ?? [];
  if (!chosen) throw cancellation();
  return portablePath(root, chosen.fsPath);
}

function choice(label: string, icon: string, value: SourceChoice['value']): SourceChoice {
  return { label: withoutIcons(label), iconPath: new vscode.ThemeIcon(icon), value };
}

async function findParquetFiles(root: string): Promise<string[]> {
  const search = new vscode.CancellationTokenSource();
  const timer = setTimeout(() => search.cancel(), SEARCH_TIME_LIMIT_MS);
  try {
    const skipped = '**/{node_modules,.lakedeck,.git,_temporary}/**';
    const files = await vscode.workspace.findFiles('**/*.parquet', skipped, MAX_SUGGESTED_FILES, search.token);
    return files.map((file) => portablePath(root, file.fsPath)).sort();
  } finally {
    clearTimeout(timer);
    search.dispose();
  }
}
