import { page } from '@rangecast/charts';
import type { StudyResult } from '../result.ts';
import { dataSection, featuresSection } from './data.ts';
import { modelsSection, settingsSection } from './models.ts';
import { inferredSection, preparationSection } from './preparation.ts';
import { summarySection } from './summary.ts';

/** One HTML file that loads nothing and runs no script. */
export function studyReport(study: StudyResult): string {
  const { symbol, data, options, results } = study;
  const search = results.some(({ folds }) => folds > 0) ? `${options.search} search` : 'fixed parameters';
  return page({
    title: `Microstructure study${symbol ? ` of ${symbol}` : ''}`,
    subtitle: `${data.source.label} · ${search} · seed ${options.seed}`,
    sections: [
      summarySection(study),
      dataSection(study),
      featuresSection(study),
      preparationSection(study),
      modelsSection(study),
      settingsSection(study),
      inferredSection,
    ],
  });
}
