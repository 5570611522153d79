export { type Classification, type ClassifyResult, classifyTicks } from './classify-ticks.ts';
export { planStudy } from './plan.ts';
export { studyReport } from './report/index.ts';
export {
  type ClassifyRequest,
  type ClassifyRequestInput,
  classifyRequestSchema,
  type StudyRequest,
  type StudyRequestInput,
  studyRequestSchema,
} from './request/index.ts';
export type { ModelResult, StudyResult } from './result.ts';
export type { ClassifierMetadata } from './saved.ts';
export { runStudy } from './study.ts';
