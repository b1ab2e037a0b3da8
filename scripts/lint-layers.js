/** The linter's rule for the direction of imports. */

import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The parts of a folder, in order. Each may import only from those before it. In other folders, no cycle is allowed. */
const LAYERS = {
  src: 'values rules core memory scenario testing postgres local outbox gates fleet analysis operations http console cli library index',
  'src/core':
    'ordinal holds blueprint customers runner record orders history bank store lags sweep ledger gates founding workflows batch commands due',
  'src/postgres':
    'driver bank clock parameters customers events holds orders accounts quotes ledger gates changes keys timeline sweep batch banks audit history why exports status',
};

/** The part of the folder that a file is in, if it is in that folder at all. */
function partOf(folder, file) {
  const [part] = relative(join(ROOT, folder), file).split(sep);
  return part === '..' ? undefined : part.replace(/\.[jt]s$/, '');
}

function problemWith(importer, imported) {
  for (const [folder, parts] of Object.entries(LAYERS)) {
    const [order, from, to] = [parts.split(' '), partOf(folder, importer), partOf(folder, imported)];
    if (!from || !to) continue;
    const unlisted = [from, to].find((part) => !order.includes(part));
    if (unlisted) return `Give ${folder}/${unlisted} its place in scripts/lint-layers.js.`;
    if (order.indexOf(to) > order.indexOf(from))
      return `${folder}/${from} may not import from ${to}, which comes after it.`;
  }
  return undefined;
}

const layers = {
  create(context) {
    function check({ source }) {
      if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return;
      const message = problemWith(context.filename, join(dirname(context.filename), source.value));
      if (message) context.report({ node: source, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: 'daybook' }, rules: { layers } };
