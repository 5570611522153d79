/** Prices that were stored as 32-bit floats are off by up to this share of their value. */
const RELATIVE_NOISE = 2 ** -23;
/** A larger distance from a round price, in steps, is information and not noise. */
const LARGEST_NOISE_STEPS = 0.05;
const MOST_DECIMALS = 12;

/** The fewest decimals, `atLeast` or more, that every price has once float noise is ignored. */
export function priceDecimals(prices: Float64Array, atLeast: number): number {
  let decimals = atLeast;
  let scale = 10 ** decimals;
  for (let row = 0; row < prices.length && decimals < MOST_DECIMALS;) {
    const steps = prices[row] * scale;
    const noise = Math.min(LARGEST_NOISE_STEPS, steps * RELATIVE_NOISE);
    if (Math.abs(steps - Math.round(steps)) > noise) scale = 10 ** ++decimals;
    else row++;
  }
  return decimals;
}

/** Currency pairs are quoted to a tenth of a pip, with 5 or 3 decimals. Otherwise a pip is the last digit. */
export function pipSize(decimals: number, price: number): number {
  const significantDigits = decimals + Math.floor(Math.log10(price)) + 1;
  // Prices that were never rounded have no last digit, so the fifth stands in, as it does for EUR/USD.
  if (significantDigits > 9) return Number(`1e${significantDigits - decimals - 5}`);
  return Number(`1e${decimals === 5 || decimals === 3 ? 1 - decimals : -decimals}`);
}
