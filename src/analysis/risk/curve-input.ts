/** The `curve` of a risk file: a map from tenor to percent, or a file. */

import { section, type Document } from '../../scenario/document.js';
import { Findings, Unreadable } from '../../scenario/files/findings.js';
import { FILE, sourceAt } from '../../scenario/sources.js';
import type { Path } from '../../scenario/yaml.js';
import type { Day } from '../../values/calendar/day.js';
import { isValues, type Json } from '../../values/json.js';
import { curveInFile } from './curve-file.js';
import { pointsOf } from './curve-points.js';
import { parseTenor, type Curve } from './curve.js';

const OPTIONS = FILE.pick({ file: true, sheet: true, rate_unit: true, date_format: true, encoding: true });

/** The curve that the document gives under `key`, as it stood on `day`. Throws InvalidInput. */
export async function readCurve(document: Document, day: Day, key = 'curve'): Promise<Curve> {
  const findings = new Findings();
  try {
    const curve = await curveAt({ document, findings }, [key], document.values[key], day);
    if (curve) return curve;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    findings.error(error.place, error.message);
  }
  throw findings.failure();
}

async function curveAt(
  reading: { readonly document: Document; readonly findings: Findings },
  path: Path,
  given: Json | undefined,
  day: Day,
): Promise<Curve | undefined> {
  const { document } = reading;
  if (typeof given === 'string' || (isValues(given) && Object.hasOwn(given, 'file'))) {
    if (isValues(given) && !section(reading, path, OPTIONS)) return undefined;
    const source = await sourceAt(reading, path, given);
    return 'file' in source ? curveInFile(source.file, day) : undefined;
  }
  if (!isValues(given) || Object.keys(given).length === 0) {
    const cause = "must be a file's name, or a map from tenor to percent such as { 1y: 4, 10y: 4.5 }";
    throw new Unreadable(document.placeOf(path), cause);
  }
  const cells = Object.entries(given).map(([tenor, rate]) => ({
    tenor,
    rate: typeof rate === 'string' ? rate : JSON.stringify(rate),
    place: document.placeOf([...path, tenor]),
  }));
  return { points: pointsOf(cells, (tenor) => parseTenor(tenor)) };
}
