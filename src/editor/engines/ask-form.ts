import { askChoice, WentBack, type Choice, type Frame } from '../shared/prompts';

export interface Field {
  label: string;
  /** Its value now, in words. */
  shown: string;
  ask: (frame: Frame) => Promise<unknown>;
}

/** Lists fields with their values, and asks for each that is picked, until `finish` is. */
export async function askForm(title: string, finish: string, fields: () => Field[]): Promise<void> {
  for (;;) {
    const choices: Choice<Field | undefined>[] = [
      { label: `$(check) ${finish}`, value: undefined },
      ...fields().map((field) => ({ label: field.label, description: field.shown, value: field })),
    ];
    const field = await askChoice({ title }, { placeholder: `Pick a setting to change, or ${finish}`, choices });
    if (!field) return;
    await field.ask({ title: `${title}: ${field.label}`, canGoBack: true }).catch((error: unknown) => {
      if (!(error instanceof WentBack)) throw error;
    });
  }
}
