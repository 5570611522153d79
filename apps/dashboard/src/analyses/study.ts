import type { InferRequestType } from 'hono/client';
import { h } from 'preact';
import type { View } from '../html.ts';
import { field, menu, symbolField, type Values } from '../parts/form.ts';
import type { PageProps } from '../route.ts';
import { api, bodyOf, symbolParam } from '../service/client.ts';
import { Analysis } from './analysis.ts';

const { $post: startStudy } = api.study[':symbol'];
type Options = NonNullable<InferRequestType<typeof startStudy>['json']>;

function optionsOf({ from, bar, ahead, model, protocol, save }: Values): Options {
  const chosen = {
    from,
    bar: Number(bar),
    ahead: Number(bar) * Number(ahead),
    model,
    protocol: protocol.split(','),
    save: save === 'yes',
  };
  return chosen as Options;
}

export function StudyPage({ symbol }: PageProps): View {
  return h(Analysis, {
    kind: 'study',
    purpose:
      "Asks whether ticks foretell the quote crossing the spread, and in which direction. It reads the symbol's stored ticks; DEMO's are simulated.",
    fields: [
      symbolField(symbol),
      field('From (optional)', 'from', { type: 'date' }),
      menu(
        'Bar',
        'bar',
        ['60', '30', '15', '5'].map((seconds) => [seconds, `${seconds} s`]),
      ),
      menu('Ahead', 'ahead', [
        ['1', '1 bar'],
        ['2', '2 bars'],
        ['5', '5 bars'],
      ]),
      menu('Model', 'model', [
        ['forest', 'Random forest'],
        ['svm', 'SVM'],
        ['mlp', 'Neural network'],
        ['boost', 'Boosted trees'],
        ['', 'All four'],
      ]),
      menu('Protocol', 'protocol', [
        ['forward', 'Forward'],
        ['forward,thesis', 'Forward and thesis'],
      ]),
      menu('Winner', 'save', [
        ['no', 'Do not save'],
        ['yes', 'Save'],
      ]),
    ],
    start: (values) => bodyOf(startStudy({ param: symbolParam(values.symbol), json: optionsOf(values) })),
  });
}
