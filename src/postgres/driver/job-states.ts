/** Apart from the queries on jobs, so that the command line's help can list these without loading the driver. */

import { z } from 'zod';

export const JobState = z.enum(['queued', 'active', 'failed', 'completed', 'cancelled']);

export type JobState = z.infer<typeof JobState>;
