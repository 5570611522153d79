import { invalidData, quoted } from '../reading.ts';

/** Undefined means that nothing showed the mark: a point is then accepted, and grouping is not. */
export type DecimalMark = 'point' | 'comma' | undefined;

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const MISSING = /^(?:|null|none|nan|n\/?a|#n\/a|-+)$/i;
const GROUPED = {
  point: /^[+-]?[1-9]\d{0,2}(?:(?:[ ,']\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  comma: /^[+-]?[1-9]\d{0,2}(?:[ .']\d{3})+(?:,\d*)?$/,
};
const ENOUGH_VOTES = 25;
const MAGNITUDES: Record<string, string> = { K: 'e3', M: 'e6', B: 'e9' };

function parseText(text: string, mark: DecimalMark): number | undefined {
  if (mark !== 'comma' && PLAIN.test(text)) return Number(text);
  if (MISSING.test(text.trim())) return NaN;
  const [, body, magnitude] = /^\p{Sc}? ?(.*?)(?: ?\p{Sc}|([KMB]))?$/su.exec(text.normalize('NFKC').trim())!;
  let plain = body;
  if (GROUPED[mark ?? 'point'].test(body) && (mark || !body.includes(',')))
    plain = body.replace(mark === 'comma' ? /[ .']/g : /[ ,']/g, '');
  if (mark === 'comma') plain = plain.includes('.') ? '' : plain.replace(',', '.');
  plain += MAGNITUDES[magnitude] ?? '';
  return PLAIN.test(plain) ? Number(plain) : undefined;
}

/** NaN for a cell that says it has no value, and undefined for one that is not a number. */
export function parseNumber(cell: unknown, mark: DecimalMark): number | undefined {
  if (typeof cell === 'number') return cell;
  if (typeof cell === 'string') return parseText(cell, mark);
  if (typeof cell === 'bigint') return Number(cell);
  return cell === null || cell === undefined ? NaN : undefined;
}

/** Goes by the cells that are a number under only one of the two marks. */
export function findDecimalMark(cells: unknown[], separator: string, name: string): DecimalMark {
  const votes = { point: 0, comma: 0 };
  let twoWay: string | undefined;
  for (const cell of cells) {
    if (votes.point + votes.comma >= ENOUGH_VOTES) break;
    if (typeof cell !== 'string' || !/[.,]/.test(cell)) continue;
    const [isPoint, isComma] = [
      parseText(cell, 'point') !== undefined,
      parseText(cell, 'comma') !== undefined,
    ];
    if (isPoint !== isComma) votes[isPoint ? 'point' : 'comma']++;
    else if (isComma && cell.includes(',')) twoWay ??= cell;
  }
  if (votes.point + votes.comma > 0) return votes.comma > votes.point ? 'comma' : 'point';
  if (twoWay === undefined) return undefined;
  // Spreadsheets separate with semicolons exactly where the comma is the decimal mark.
  if (separator === ';') return 'comma';
  throw invalidData(
    `${name} has numbers such as ${quoted(twoWay)}, whose comma may mark decimals or thousands. Pass --decimal comma or --decimal point.`,
  );
}
