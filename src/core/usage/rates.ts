import * as z from 'zod';

const amount = z.number().min(0);

export const ratesSchema = z.strictObject({
  perGbScanned: amount.default(0.0045).describe('Dollars for each GB that the public engine reads.'),
  minimumMbPerTask: amount.default(34).describe('The least that a task of the public engine counts as reading.'),
  perCuHour: amount.default(0.05).describe('Dollars for a CU for an hour: pay-as-you-go and elastic clusters.'),
  perCuMonth: amount
    .default(22)
    .describe('Dollars for a CU for a calendar month: the resident clusters of a monthly engine.'),
});

export type Rates = z.output<typeof ratesSchema>;
