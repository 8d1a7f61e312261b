import { WentBack, type Frame } from './prompts';

export interface Step {
  /** Whether the answers so far call for this step; always by default. */
  when?: () => boolean;
  ask: (frame: Frame) => Promise<unknown>;
}

/** Asks a series of questions, with a Back button from the second on. */
export async function askSteps(title: string, steps: Step[]): Promise<void> {
  const answered: number[] = [];
  let index = 0;
  for (let step = steps[index]; step; step = steps[index]) {
    try {
      if (step.when?.() ?? true) {
        await step.ask({ title, canGoBack: answered.length > 0 });
        answered.push(index);
      }
      index++;
    } catch (error) {
      if (!(error instanceof WentBack)) throw error;
      index = answered.pop() ?? 0;
    }
  }
}
