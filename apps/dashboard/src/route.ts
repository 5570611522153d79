import { useEffect, useState } from 'preact/hooks';

/** The simulated market. */
export const DEMO = 'DEMO';

export const PAGES = ['forecast', 'train', 'models', 'backtest', 'study'] as const;
export type Page = (typeof PAGES)[number];

export interface Route {
  page: Page;
  symbol: string | undefined;
}

export const linkTo = (page: Page, symbol: string): string => `#${page}?${new URLSearchParams({ symbol })}`;

function readRoute(): Route {
  const [name, query] = location.hash.slice(1).split('?');
  const symbol = new URLSearchParams(query).get('symbol')?.toUpperCase() || undefined;
  return { page: PAGES.find((page) => page === name) ?? 'forecast', symbol };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const follow = (): void => setRoute(readRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

export interface PageProps {
  symbol: string;
  hasModels: boolean;
  /** Refreshes the list of symbols. */
  onTrained: () => void;
}
