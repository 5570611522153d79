/** One round of a search. The caller adds what the round may spend, such as rows and folds. */
export interface HalvingRound {
  /** How many candidates go into it. */
  candidates: number;
  /** How many of each family go in before any other candidate; one by default. */
  familyPlaces?: number;
}

export interface Halving<Candidate, Round extends HalvingRound> {
  candidates: Candidate[];
  rounds: Round[];
  /** One score for each entrant; higher is better. */
  score(entrants: Candidate[], round: Round): Promise<number[]>;
  /**
   * Candidates whose ranking changes together as the budget grows, such as those of one flexibility, are a
   * family. Each family's best have places in the next round.
   */
  familyOf(candidate: Candidate, next: Round): string;
}

export interface Standing<Candidate> {
  candidate: Candidate;
  /** The last round that it took part in, from 0, and its score there. */
  round: number;
  score: number;
}

/** Successive halving: each round scores the best of the round before. Ties go to the earlier candidate. */
export async function successiveHalving<Candidate, Round extends HalvingRound>(
  halving: Halving<Candidate, Round>,
): Promise<{ winner: Standing<Candidate>; standings: Standing<Candidate>[] }> {
  const standings = halving.candidates.map((candidate) => ({ candidate, round: 0, score: 0 }));
  let ranked = standings;
  for (const [index, round] of halving.rounds.entries()) {
    const families = ranked.map(({ candidate }) => halving.familyOf(candidate, round));
    const betterKin = (place: number): number =>
      families.slice(0, place).filter((family) => family === families[place]).length;
    const leaders = ranked.filter((_, place) => betterKin(place) < (round.familyPlaces ?? 1));
    const admitted = [...new Set([...leaders, ...ranked])].slice(0, round.candidates);
    const entrants = standings.filter((standing) => admitted.includes(standing));
    const scores = await halving.score(
      entrants.map(({ candidate }) => candidate),
      round,
    );
    entrants.forEach((standing, place) => Object.assign(standing, { round: index, score: scores[place] }));
    ranked = entrants.toSorted((left, right) => right.score - left.score);
  }
  return { winner: ranked[0], standings };
}
