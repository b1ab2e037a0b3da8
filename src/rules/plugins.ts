import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { resolve } from 'import-meta-resolve';
import { Catalogue, isDefinition, type Definition } from './catalogue.js';
import { InvalidInput, reasonOf } from '../values/errors.js';

/** The built-in rules, and every definition that the modules in `DAYBOOK_PLUGINS` export. */
export async function loadCatalogue(plugins = process.env.DAYBOOK_PLUGINS ?? ''): Promise<Catalogue> {
  const names = plugins.split(',').map((name) => name.trim());
  const loaded = await Promise.all(names.filter(Boolean).map(definitionsIn));
  // One definition may be exported both alone and in a list.
  return new Catalogue([...new Set(loaded.flat())]);
}

async function definitionsIn(plugin: string): Promise<Definition[]> {
  let exported: object;
  try {
    exported = (await import(locate(plugin))) as object;
  } catch (error) {
    throw new InvalidInput(`DAYBOOK_PLUGINS: cannot load ${plugin}: ${reasonOf(error)}`);
  }
  const definitions = Object.values(exported).flat().filter(isDefinition);
  if (definitions.length === 0) throw new InvalidInput(`DAYBOOK_PLUGINS: ${plugin} exports no rules`);
  return definitions;
}

/** As an `import` in the working directory would find it, except that a path needs no `./`. */
function locate(plugin: string): string {
  const isPath = plugin.startsWith('.') || statSync(plugin, { throwIfNoEntry: false })?.isFile();
  return isPath ? pathToFileURL(plugin).href : resolve(plugin, pathToFileURL('./').href);
}
