import { isAbsolute } from 'node:path';
import * as z from 'zod';
import type { TransferOrder } from '../../core/transfer/run-transfer';
import { transferSchema } from '../../core/transfer/spec';
import { validate } from '../../core/workspace/json-file';

const orderSchema = z.object({
  spec: transferSchema,
  folder: z.string().refine(isAbsolute, 'expected an absolute path'),
  engine: z.string().optional(),
  again: z.boolean().optional(),
  dryRun: z.boolean().optional(),
});

/** A log is a file like any other, so what it says to run is checked first. */
export function parseOrder(request: unknown): TransferOrder {
  return validate(orderSchema, request, 'The run’s log does not say how to start it again');
}
