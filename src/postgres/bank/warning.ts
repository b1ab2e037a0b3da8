import { z } from 'zod';

export const Warning = z.object({
  code: z.string().describe('Stable snake_case'),
  message: z.string(),
  next: z.string().describe('What to do about it'),
});

export type Warning = z.infer<typeof Warning>;
