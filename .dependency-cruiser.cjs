const vscode = '^vscode$|node_modules/@types/vscode/';
const ownCode = '^(src|webview|scripts|test|bench)/';

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

/** A layer may import itself and the layers named, and no other code of ours. */
const layer = (name, path, allowed) =>
  forbid(
    `${name}-layer`,
    `${path} may import only ${[path, ...allowed].join(', ')}.`,
    { path: `^${path}/` },
    { path: ownCode, pathNot: `^(${[path, ...allowed].join('|')})/` },
  );

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    forbid('no-cycles', 'Modules in a cycle can only be understood together.', {}, { circular: true }),
    forbid('resolvable', 'The import leads nowhere.', {}, { couldNotResolve: true, pathNot: vscode }),

    layer('protocol', 'src/protocol', []),
    layer('core', 'src/core', ['src/protocol']),
    layer('worker', 'src/worker', ['src/core', 'src/protocol']),
    layer('cli', 'src/cli', ['src/core', 'src/protocol']),
    layer('editor', 'src/editor', ['src/core', 'src/protocol']),
    layer('webview', 'webview', ['src/protocol']),
    forbid(
      'extension-layer',
      'The worker and the command line are programs of their own.',
      { path: '^src/extension\\.ts$' },
      { path: ownCode, pathNot: '^src/(editor|core|protocol)/' },
    ),

    forbid(
      'no-node-in-browser-code',
      'Pages run in a browser, and they share the protocol.',
      { path: '^(src/protocol|webview)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'protocol-runs-anywhere',
      'The protocol may use only packages that need neither Node nor the DOM.',
      { path: '^src/protocol/' },
      { path: 'node_modules/', pathNot: 'node_modules/(birpc|zod)/' },
    ),
    forbid(
      'vscode-in-editor-only',
      'Everything else also runs from a terminal or in a page.',
      { pathNot: '^src/(editor/|extension\\.ts$)' },
      { path: vscode },
    ),
    forbid(
      'duckdb-in-worker-only',
      'A crash in native code must cost one cluster, not the editor.',
      { pathNot: '^src/worker/' },
      { path: '@duckdb/' },
    ),
    forbid(
      'toolkit-behind-controls',
      'The toolkit is archived, so one module hides it.',
      { pathNot: '^webview/shared/controls\\.ts$' },
      { path: '@vscode/webview-ui-toolkit' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
