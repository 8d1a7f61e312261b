import * as vscode from 'vscode';

/**
 * Serves `lakedeck-schema://schemas/NAME.json`, which `jsonValidation` in package.json points to.
 * It is a file system because only those activate their extension on first use.
 */
export function registerSchemas(context: vscode.ExtensionContext): void {
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions();
  };
  const provider: vscode.FileSystemProvider = {
    readFile: readSchema,
    stat: async (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await readSchema(uri)).length }),
    onDidChangeFile: () => vscode.Disposable.from(),
    watch: () => vscode.Disposable.from(),
    readDirectory: refuse,
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  context.subscriptions.push(
    vscode.workspace.registerFileSystemProvider('lakedeck-schema', provider, { isReadonly: true }),
  );
}

async function readSchema(uri: vscode.Uri): Promise<Uint8Array> {
  const { jsonSchemas } = await import('../../core/workspace/json-schemas');
  const [, schema] = Object.entries(jsonSchemas).find(([name]) => uri.path === `/${name}.json`) ?? [];
  if (!schema) throw vscode.FileSystemError.FileNotFound(uri);
  return Buffer.from(JSON.stringify(schema));
}
