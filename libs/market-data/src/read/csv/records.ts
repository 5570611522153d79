import Papa from 'papaparse';

const [LINE_FEED, CARRIAGE_RETURN, QUOTE] = [10, 13, 34];

export interface CsvRecord {
  cells: string[];
  /** Where the next record starts. */
  end: number;
  /** More than one where a quoted cell holds a line break. */
  lines: number;
}

/** The record that starts at `start`, or undefined if the text ends before it does. */
export function recordAt(text: Buffer, start: number, separator: string): CsvRecord | undefined {
  const separatorByte = separator.charCodeAt(0);
  let [lines, isInQuotes, isQuotedCell, hasQuotes] = [1, false, false, false];
  for (let at = start; at < text.length; at++) {
    const byte = text[at];
    if (byte === QUOTE && (isQuotedCell || at === start || text[at - 1] === separatorByte)) {
      isInQuotes = !isInQuotes;
      isQuotedCell = hasQuotes = true;
    } else if (byte === LINE_FEED || byte === CARRIAGE_RETURN) {
      const last = byte === CARRIAGE_RETURN && text[at + 1] === LINE_FEED ? at + 1 : at;
      if (!isInQuotes) {
        const line = at > start ? text.toString('utf8', start, at) : '';
        const cells = hasQuotes
          ? Papa.parse<string[]>(line, { delimiter: separator }).data[0]
          : line.split(separator);
        return { cells, end: last + 1, lines };
      }
      [at, lines] = [last, lines + 1];
    } else if (!isInQuotes) isQuotedCell = false;
  }
  return undefined;
}

/** The length of the text's whole lines. A final carriage return may be half of a line end, so it waits. */
export function wholeLinesLength(text: Buffer): number {
  const length = text.lastIndexOf(LINE_FEED) + 1;
  return length + text.subarray(length, -1).lastIndexOf(CARRIAGE_RETURN) + 1;
}
