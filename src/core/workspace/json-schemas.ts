import * as z from 'zod';
import { transferSchema } from '../transfer/spec';
import { configSchema } from './config';

function forEditor(schema: z.ZodType): object {
  return { ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), allowTrailingCommas: true };
}

/** For completion and validation in the editor. */
export const jsonSchemas: Record<'config' | 'transfer', object> = {
  config: forEditor(configSchema),
  transfer: forEditor(transferSchema),
};
