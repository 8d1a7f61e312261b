import * as vscode from 'vscode';
import { cancellation } from '../../protocol/failure';
import { withoutLinks } from './plain-text';

/** Where a question stands in a series of them. */
export interface Frame {
  title: string;
  canGoBack?: boolean;
}

/** Thrown by a question whose Back button was pressed. */
export class WentBack extends Error {}

export interface Choice<Value> extends vscode.QuickPickItem {
  value: Value;
}

export interface PickQuestion<Value> {
  placeholder: string;
  choices: Choice<Value>[];
  /** Makes a choice of what the user types, for an answer that is not in the list. */
  typed?: (text: string) => Choice<Value> | undefined;
}

export interface TextQuestion {
  prompt: string;
  placeholder?: string;
  value?: string;
  password?: boolean;
  /** Says what is wrong with an answer. */
  validate?: (text: string) => string | undefined;
}

export function askChoice<Value>(frame: Frame, question: PickQuestion<Value>): Promise<Value> {
  const pick = vscode.window.createQuickPick<Choice<Value>>();
  pick.placeholder = question.placeholder;
  pick.items = question.choices;
  const { typed } = question;
  if (typed) {
    pick.onDidChangeValue((value) => {
      const text = value.trim();
      const isListed = question.choices.some((choice) => choice.label === text);
      const extra = text && !isListed ? typed(text) : undefined;
      pick.items = extra ? [{ ...extra, alwaysShow: true }, ...question.choices] : question.choices;
    });
  }
  return answerOf(pick, frame, () => pick.selectedItems[0]);
}

export function askText(frame: Frame, question: TextQuestion): Promise<string> {
  const box = vscode.window.createInputBox();
  box.prompt = withoutLinks(question.prompt);
  box.placeholder = question.placeholder;
  box.value = question.value ?? '';
  box.password = question.password ?? false;
  // A half-typed answer is not yet wrong, so it is checked on Enter only.
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  return answerOf(box, frame, () => {
    const problem = question.validate?.(box.value);
    if (problem === undefined) return { value: box.value };
    box.validationMessage = withoutLinks(problem);
    return undefined;
  });
}

/** Escape rejects with a cancellation, so a series of questions needs no checks between them. */
async function answerOf<Value>(
  input: vscode.InputBox | vscode.QuickPick<Choice<Value>>,
  frame: Frame,
  accept: () => { value: Value } | undefined,
): Promise<Value> {
  input.title = frame.title;
  input.ignoreFocusOut = true;
  input.buttons = frame.canGoBack ? [vscode.QuickInputButtons.Back] : [];
  try {
    return await new Promise<Value>((resolve, reject) => {
      input.onDidAccept(() => {
        const answer = accept();
        if (answer) resolve(answer.value);
      });
      input.onDidTriggerButton(() => reject(new WentBack()));
      input.onDidHide(() => reject(cancellation()));
      input.show();
    });
  } finally {
    input.dispose();
  }
}
