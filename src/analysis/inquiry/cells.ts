/** Divides weighted points into cells of neighbours, by cutting the most varied cell in two until there are enough. */

export interface Member {
  readonly weight: number;
  readonly place: readonly number[];
}

export interface Cell<T> {
  readonly members: readonly T[];
  /** The one that is nearest to their centre. */
  readonly typical: T;
}

interface Measured<T> {
  readonly members: readonly T[];
  readonly centre: readonly number[];
  /** The axis along which they vary most, and their weighted sum of squares along it. */
  readonly axis: number;
  readonly spread: number;
}

/** Below this, a difference of place is only the noise of floats. */
const LEAST_VARIANCE = 1e-12;

/** No cell has members of two groups, so there are at least as many cells as groups. */
export function cellsOf<T extends Member>(groups: readonly (readonly T[])[], count: number): Cell<T>[] {
  const cells = groups.map((members) => measured(members));
  while (cells.length < count) {
    const widest = cells.reduce<Measured<T> | undefined>(
      (a, b) => (b.spread > (a?.spread ?? 0) ? b : a),
      undefined,
    );
    if (!widest) break;
    const { members, centre, axis } = widest;
    const isBelow = ({ place }: T): boolean => (place[axis] ?? 0) < (centre[axis] ?? 0);
    const halves = [members.filter(isBelow), members.filter((each) => !isBelow(each))];
    cells.splice(cells.indexOf(widest), 1, ...halves.map((half) => measured(half)));
  }
  return cells.map(({ members, centre }) => {
    const distanceOf = ({ place }: T): number =>
      Math.hypot(...place.map((value, axis) => value - (centre[axis] ?? 0)));
    // Among equals the larger, whose figures lose least in being enlarged.
    const isNearer = (a: T, b: T): boolean => (distanceOf(a) - distanceOf(b) || b.weight - a.weight) < 0;
    return {
      members,
      typical: members.reduce((nearest, each) => (isNearer(each, nearest) ? each : nearest)),
    };
  });
}

function measured<T extends Member>(members: readonly T[]): Measured<T> {
  const sum = (of: (member: T) => number): number =>
    members.reduce((total, each) => total + each.weight * of(each), 0);
  const weight = sum(() => 1) || 1;
  const centre = (members[0]?.place ?? []).map((_, axis) => sum(({ place }) => place[axis] ?? 0) / weight);
  const spreads = centre.map((middle, axis) => sum(({ place }) => ((place[axis] ?? 0) - middle) ** 2));
  const spread = Math.max(...spreads);
  return {
    members,
    centre,
    axis: spreads.indexOf(spread),
    spread: spread / weight > LEAST_VARIANCE ? spread : 0,
  };
}
