import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import * as vscode from 'vscode';
import { configSchema } from '../../core/workspace/config';
import { messageOfIssue, parseLeniently } from '../../core/workspace/json-file';

export { CONFIG_FILE, editConfig, parseConfig, readConfigText } from '../../core/workspace/config';

interface Problem {
  message: string;
  offset: number;
  length: number;
}

/** Marks what is wrong with a lakedeck.json. `refusal` stands in for a cause that has no place, such as its encoding. */
export function diagnose(text: string, refusal: string): vscode.Diagnostic[] {
  const positionAt = (offset: number): vscode.Position => {
    const lines = text.slice(0, offset).split('\n');
    return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
  };
  const problems = problemsIn(text);
  return (problems.length > 0 ? problems : [{ message: refusal, offset: 0, length: 0 }]).map(
    ({ message, offset, length }) => {
      const range = new vscode.Range(positionAt(offset), positionAt(offset + length));
      return Object.assign(new vscode.Diagnostic(range, message), { source: 'Lakedeck' });
    },
  );
}

function problemsIn(text: string): Problem[] {
  const { value, mistake } = parseLeniently(text);
  if (mistake) return [mistake];
  const root = parseTree(text);
  return (configSchema.safeParse(value).error?.issues ?? []).map((issue) => {
    const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    const node = root && nearestNode(root, [...issue.path.map(String), ...unknownKey]);
    // A whole object underlined would hide the place, so its key stands for it.
    const marksKey = unknownKey.length > 0 || issue.code === 'invalid_key' || node?.type === 'object';
    const { offset = 0, length = 0 } = (marksKey ? node?.parent?.children?.[0] : node) ?? {};
    return { message: messageOfIssue(issue), offset, length };
  });
}

/** A missing key is marked at what should hold it. */
function nearestNode(root: Node, path: string[]): Node {
  return findNodeAtLocation(root, path) ?? nearestNode(root, path.slice(0, -1));
}
