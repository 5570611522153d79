import { encode, type Pipeline } from '@rangecast/classifiers';
import { defineTask } from '@rangecast/compute';
import type { NewArtifact } from '@rangecast/registry';

export const PIPELINE_ROLE = 'pipeline';

export const artifactsTask = defineTask({
  name: 'study.artifacts',
  run(pipeline: Pipeline): NewArtifact[] {
    return [{ role: PIPELINE_ROLE, name: 'classifier', extension: 'json', bytes: encode(pipeline) }];
  },
});
