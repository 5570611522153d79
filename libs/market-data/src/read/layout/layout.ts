import type { Kind } from '../../series.ts';

/** Which column holds what. */
export interface Layout {
  kind: Kind;
  time: number;
  /** The time of day, where it has a column of its own. */
  clock?: number;
  symbol?: number;
  /** The prices and then the volumes, in the order of `fieldsOf`. An absent volume is -1. */
  values: number[];
  /** Whether the time column's name says that it is in UTC. */
  isUtc: boolean;
  /** The market, where the header gives it away. */
  market?: string;
}

export type Sample = unknown[][];

export const isMostly = <Item>(items: Item[], test: (item: Item, index: number) => boolean): boolean =>
  items.filter(test).length * 2 > items.length;
