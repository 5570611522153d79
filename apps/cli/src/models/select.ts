import { parseOptions, RangecastError } from '@rangecast/errors';
import { symbolSchema } from '@rangecast/notation';
import { listSlots, listSymbols, readMetadata, type StoredMetadata } from '@rangecast/registry';
import * as z from 'zod';
import type { ModelArguments } from './index.ts';

export interface Slot {
  symbol: string;
  slot: string;
}

/** The slots that the arguments name. Naming one that holds no model is an error. */
export function selectSlots(home: string, given: ModelArguments): Slot[] {
  const { symbol: named } = parseOptions(z.object({ symbol: symbolSchema.optional() }), given);
  const all = (named ? [named] : listSymbols(home)).flatMap((symbol) =>
    listSlots(home, symbol).map((slot) => ({ symbol, slot })),
  );
  if (named && all.length === 0)
    throw new RangecastError('not_trained', `${named} has no saved model. Run \`rangecast train ${named}\`.`);
  const chosen = all.filter(({ slot }) => [slot, 'all'].includes(given.horizon));
  if (chosen.length > 0 || all.length === 0) return chosen;
  const known = [...new Set(all.map(({ slot }) => slot))].join(', ');
  throw new RangecastError(
    'not_found',
    `No saved model has the horizon ${given.horizon}. Choose from ${known}.`,
  );
}

/** The named version, or the live one, of each selected slot that has it. */
export function selectVersions(home: string, given: ModelArguments): (Slot & { metadata: StoredMetadata })[] {
  const slots = selectSlots(home, given);
  const found = slots.flatMap(({ symbol, slot }) => {
    const metadata = readMetadata(home, symbol, slot, given.version);
    return metadata ? [{ symbol, slot, metadata }] : [];
  });
  if (found.length > 0) return found;
  const { symbol } = slots[0];
  const wanted = given.version ? `version ${given.version}` : 'live version';
  throw new RangecastError(
    'not_found',
    `${symbol} has no ${wanted}. Name one from \`rangecast models list ${symbol}\`.`,
  );
}
