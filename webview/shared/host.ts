import { connect, type Remote } from '../../src/protocol/rpc';

/** Connects this page to the editor, which may call `page`. */
export function connectToHost<Host extends object>(page: object): Remote<Host> {
  const editor = acquireVsCodeApi();
  return connect<Host>(page, {
    post: (message) => editor.postMessage(message),
    on: (listener) => window.addEventListener('message', (event) => listener(event.data)),
  });
}

/** The page's policy admits only styles that carry this. */
export function styleNonce(): string | undefined {
  return document.querySelector<HTMLMetaElement>('meta[property="csp-nonce"]')?.content;
}
