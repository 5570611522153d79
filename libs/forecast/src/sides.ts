export const SIDES = ['high', 'low'] as const;

export type Side = (typeof SIDES)[number];
export type BySide<Value> = Record<Side, Value>;

export function bySide<Value>(make: (side: Side) => Value): BySide<Value> {
  return { high: make('high'), low: make('low') };
}

/** `{high: {mae}}` as `{high_mae}`, which is how the metadata names scores. */
export type Prefixed<Scores> = { [Name in keyof Scores & string as `${Side}_${Name}`]: Scores[Name] };

export function prefixed<Scores extends object>(scores: BySide<Scores>): Prefixed<Scores> {
  const entries = SIDES.flatMap((side) =>
    Object.entries(scores[side]).map(([name, value]): [string, unknown] => [`${side}_${name}`, value]),
  );
  return Object.fromEntries(entries) as Prefixed<Scores>;
}
