import { useEffect, useState } from 'preact/hooks';
import { type Failure, failureOf } from './client.ts';

export interface Loaded<Value> {
  /** The last that arrived. It stays while the next is on its way. */
  value?: Value;
  failure?: Failure;
  reload: () => void;
}

const RETRY_MS = 5000;

/** Loads when `inputs` change, again after the pause that `againInMs` gives, and then also after a failure. */
export function useLoaded<Value>(
  load: () => Promise<Value>,
  inputs: unknown[],
  againInMs?: (value: Value) => number,
): Loaded<Value> {
  const [state, setState] = useState<Omit<Loaded<Value>, 'reload'>>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((before) => before + 1);
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    load().then(
      (value) => {
        if (!isWanted) return;
        setState({ value });
        if (againInMs) timer = window.setTimeout(reload, againInMs(value));
      },
      (thrown) => {
        if (!isWanted) return;
        setState(({ value }) => ({ value, failure: failureOf(thrown) }));
        if (againInMs) timer = window.setTimeout(reload, RETRY_MS);
      },
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [round, ...inputs]);
  return { ...state, reload };
}

export interface Action {
  isBusy: boolean;
  failure?: Failure;
  /** Does nothing while earlier work is unfinished, so that a double click acts once. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false });
  function run(work: () => Promise<unknown>): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (thrown: Error) =>
        setState({ isBusy: false, failure: thrown.name === 'AbortError' ? undefined : failureOf(thrown) }),
    );
  }
  return { ...state, run };
}
