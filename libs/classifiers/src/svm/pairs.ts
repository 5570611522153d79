/** Every pair of class codes, in libsvm's order. */
export function classPairs(classCount: number): [first: number, second: number][] {
  const pairs: [number, number][] = [];
  for (let first = 0; first < classCount; first++)
    for (let second = first + 1; second < classCount; second++) pairs.push([first, second]);
  return pairs;
}

/** The row of the coefficients that holds the weights of class `own`'s vectors against class `other`. */
export const coefficientRow = (own: number, other: number): number => (other > own ? other - 1 : other);
