import { percent } from '../format.ts';
import type { View } from '../html.ts';
import type { Prediction } from '../service/client.ts';
import { badge, type Tone } from './states.ts';

type Evidence = Prediction['evidence'];

const JUDGEMENTS: Record<Evidence['judgement'], [Tone, string]> = {
  better: ['good', 'Beats the baselines'],
  unclear: ['plain', 'No clear lead'],
  too_few: ['warn', 'Too few to judge'],
  worse: ['bad', 'Worse than a baseline'],
};

export const judgement = (evidence: Evidence): View => badge(...JUDGEMENTS[evidence.judgement]);

export function skillText(skill: number | null): string {
  if (skill === null) return '–';
  return `${percent(Math.abs(skill), 1)} ${skill < 0 ? 'more' : 'less'} error`;
}
