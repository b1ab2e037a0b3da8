import { fileURLToPath } from 'node:url';
import { Eta } from 'eta';

/** `<%= %>` escapes what it is given, so users' names stay text. */
export const templates = new Eta({
  views: fileURLToPath(new URL('../../../../templates', import.meta.url)),
  cache: true,
});
