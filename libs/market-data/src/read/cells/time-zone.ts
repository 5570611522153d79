import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from '../../calendar.ts';

/** A named zone, a fixed offset, or both: many brokers keep New York time plus seven hours. */
const ZONE = /^(.*?)(?:([+-])(\d\d?)(?::?(\d\d))?)?$/;

/** Returns the function from an instant to the zone's lead over UTC, in ms. Throws on an unknown zone. */
function offsetsOf(zone: string): (instant: number) => number {
  const [, name, sign, hours = 0, minutes = 0] = /^Etc\//i.test(zone) ? [zone, zone] : ZONE.exec(zone)!;
  const shift = (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
  if (Math.abs(shift) > 14 * HOUR_MS) throw new RangeError(`No zone is ${zone}.`);
  if (/^(UTC|GMT|)$/i.test(name)) return () => shift;
  const format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  return (instant) => {
    const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d\d):(\d\d))?/.exec(format.format(instant))!;
    return shift + (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
  };
}

export function isTimeZone(zone: string): boolean {
  try {
    return zone !== '' && Number.isFinite(offsetsOf(zone)(0));
  } catch {
    return false;
  }
}

/**
 * Returns a function from a clock reading in `zone` to its instant, to be called in the file's order.
 * When clocks go back an hour repeats, and only that order tells its two passes apart.
 */
export function clockToInstant(zone: string): (clock: number) => number {
  const offsetAt = offsetsOf(zone);
  let [day, early, late] = [NaN, 0, 0];
  let [previousClock, previous, direction] = [NaN, NaN, 1];
  return (clock) => {
    // Intl takes microseconds a call, so it is asked about single rows only on days near a change.
    if (floorTo(clock, DAY_MS) !== day) {
      day = floorTo(clock, DAY_MS);
      [early, late] = [offsetAt(day - DAY_MS), offsetAt(day + 2 * DAY_MS)];
    }
    let instant = clock - early;
    let isRepeated = false;
    if (early !== late && offsetAt(clock - late) === late) {
      isRepeated = offsetAt(instant) === early;
      const isRepeatOfRow = clock === previousClock && clock % HOUR_MS !== 0;
      const isSecondPass = direction > 0 ? instant <= previous : clock - late < previous;
      if (isRepeated && isRepeatOfRow) instant = previous;
      else if (!isRepeated || isSecondPass) instant = clock - late;
    }
    if (!isRepeated) direction = Math.sign(instant - previous) || direction;
    previousClock = clock;
    return (previous = instant);
  };
}
