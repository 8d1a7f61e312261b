import type * as z from 'zod';
import { askText, type Frame } from '../shared/prompts';

export interface NumberQuestion {
  prompt: string;
  value?: number | null;
  schema: z.ZodType;
}

/** An empty answer is undefined, where the schema allows that. */
export async function askNumber(frame: Frame, { prompt, value, schema }: NumberQuestion): Promise<number | undefined> {
  const read = (text: string): number | undefined => (text.trim() === '' ? undefined : Number(text));
  const validate = (text: string): string | undefined => {
    const problem = schema.safeParse(read(text)).error?.issues[0]?.message;
    return problem && (Number.isFinite(read(text)) ? problem : 'Enter a number.');
  };
  return read(await askText(frame, { prompt, value: value?.toString(), validate }));
}
