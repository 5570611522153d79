import { h } from 'preact';
import { useEffect } from 'preact/hooks';
import { count, dateTime } from '../format.ts';
import { html, type View } from '../html.ts';
import { fitFields, fitOptions, useSettings } from '../parts/fit-fields.ts';
import { form, symbolField, type Values } from '../parts/form.ts';
import { card, note } from '../parts/layout.ts';
import { empty, failed, notice, progress, whenLoaded, withCode } from '../parts/states.ts';
import type { PageProps } from '../route.ts';
import { api, bodyOf, type Reply, symbolParam } from '../service/client.ts';
import { useAction, useLoaded } from '../service/hooks.ts';
import { TrainingResult } from './result.ts';

type Status = Reply<typeof api.training.status.$get>;

function lastFailure({ last_failure, last_training, training_in_progress }: Status): View {
  if (!last_failure || training_in_progress || last_failure.run_id < (last_training?.run_id ?? ''))
    return null;
  const { symbols, status, timestamp, error } = last_failure;
  const ending = status === 'cancelled' ? 'was cancelled' : 'failed';
  const detail = `${dateTime(timestamp)}. ${status === 'cancelled' ? '' : error.message}`;
  return notice(
    'warn',
    `The last training of ${symbols.slice(0, 5).join(', ')} ${ending}`,
    html`<p>${withCode(detail)}</p>`,
  );
}

export function TrainPage({ symbol, onTrained }: PageProps): View {
  const settings = useSettings(symbol);
  const status = useLoaded(
    () => bodyOf(api.training.status.$get({})),
    [],
    (now) => (now.training_in_progress ? 250 : 3000),
  );
  const [starting, cancelling] = [useAction(), useAction()];
  useEffect(onTrained, [status.value?.last_training?.run_id]);

  const start = (values: Values): Promise<unknown> =>
    bodyOf(api.train[':symbol'].$post({ param: symbolParam(values.symbol), json: fitOptions(values) })).then(
      status.reload,
    );
  const cancel = (): void => cancelling.run(() => bodyOf(api.training.cancel.$post({})).then(status.reload));

  return [
    html`<h1>Train</h1>`,
    card(
      'New training',
      whenLoaded(settings, 'the settings', (known) => [
        form(starting, 'Train', start, [symbolField(symbol), ...fitFields(known, known.max_samples)]),
        note(
          `Any Binance spot symbol, one that you have imported, or DEMO. Samples are the newest candles, up to ${count(known.max_samples)}; more of them give a firmer verdict.`,
        ),
      ]),
    ),
    whenLoaded(status, 'the last training', (now) => [
      now.training_in_progress &&
        progress(`Training ${now.current_symbol ?? ''}`, now.progress_pct ?? 0, cancel),
      failed(cancelling.failure),
      !starting.failure && lastFailure(now),
      now.last_training
        ? h(TrainingResult, { training: now.last_training })
        : !now.training_in_progress &&
          empty(
            'Nothing has been trained yet',
            note('Choose a symbol above and press Train. DEMO needs no network.'),
          ),
    ]),
  ];
}
