import { invalidData, quoted } from '../reading.ts';
import type { DateOrder } from './times.ts';

const YEAR_LAST = /(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2\d{2,4}/g;

/** Looks through text for a date that settles whether the day or the month comes first. */
export class DateOrderSearch {
  found: DateOrder | undefined;
  private twoWay: string | undefined;

  /** Nobody writes the month first between dots, so only other dates justify reading ahead. */
  get isOpen(): boolean {
    return !this.found && this.hasSlashes;
  }

  private hasSlashes = false;

  read(text: string): void {
    for (const [date, first, mark, second] of text.matchAll(YEAR_LAST)) {
      if (+first > 12 || +second > 12) {
        this.found = +first > 12 ? 'dmy' : 'mdy';
        return;
      }
      if (mark === '.') continue;
      this.hasSlashes = true;
      if (+first !== +second) this.twoWay ??= date;
    }
  }

  conclude(name: string): DateOrder {
    if (this.found || !this.twoWay) return this.found ?? 'dmy';
    throw invalidData(
      `${name} has dates such as ${quoted(this.twoWay)}, and none shows whether the day or the month comes first. Pass --date-order dmy or --date-order mdy.`,
    );
  }
}
