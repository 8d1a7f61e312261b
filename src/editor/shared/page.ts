import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { cancellation } from '../../protocol/failure';
import { connect, type Remote } from '../../protocol/rpc';

export interface OpenPage<Page extends object> {
  remote: Remote<Page>;
  dispose(): void;
}

/** Loads webview/NAME into a webview, and lets it call `host`. */
export function openPage<Page extends object>(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  name: string,
  host: object,
): OpenPage<Page> {
  const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const asset = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    // The grid's own icons.
    'img-src data:',
  ];

  let subscription: vscode.Disposable | undefined;
  const remote = connect<Page>(host, {
    post: (message) => webview.postMessage(message),
    on: (listener) => (subscription = webview.onDidReceiveMessage(listener)),
  });
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
        <meta property="csp-nonce" content="${nonce}">
        <link rel="stylesheet" nonce="${nonce}" href="${asset(`${name}.css`)}">
      </head>
      <body><script nonce="${nonce}" src="${asset(`${name}.js`)}"></script></body>
    </html>`;

  return {
    remote,
    dispose: (): void => {
      subscription?.dispose();
      remote.$close(cancellation());
    },
  };
}
