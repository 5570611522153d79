import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parseOptions, RangecastError } from '@rangecast/errors';
import { readArtifact } from '@rangecast/registry';
import { replaceFile } from '@rangecast/registry/files';
import * as z from 'zod';
import type { Session } from '../session.ts';
import { printJson, printLines } from '../terminal.ts';
import type { ModelArguments } from './index.ts';
import { selectVersions } from './select.ts';

const optionsSchema = z.object({ format: z.enum(['json', 'onnx', 'all']), out: z.string().min(1) });

export async function exportModels({ home, json }: Session, given: ModelArguments): Promise<void> {
  const { format, out } = parseOptions(optionsSchema, given);
  // Every checksum is checked before anything is written.
  const copies: { folder: string; file: string; contents: string | Uint8Array }[] = [];
  for (const { symbol, slot, metadata } of selectVersions(home, given)) {
    const folder = join(out, symbol, slot);
    const artifacts = metadata.artifacts.filter(
      ({ file }) => format === 'all' || file.endsWith(`.${format}`),
    );
    if (artifacts.length === 0) continue;
    for (const artifact of artifacts)
      copies.push({
        folder,
        file: artifact.file,
        contents: await readArtifact(home, symbol, slot, artifact),
      });
    const contents = `${JSON.stringify(metadata, null, 2)}\n`;
    copies.push({ folder, file: `metadata_v${metadata.model_version}.json`, contents });
  }
  if (copies.length === 0)
    throw new RangecastError('not_found', `These models have no ${format} file. Try --format all.`);
  for (const { folder, file, contents } of copies) {
    await mkdir(folder, { recursive: true });
    await replaceFile(join(folder, file), contents);
  }
  const files = copies.map(({ folder, file }) => join(folder, file));
  if (json) printJson({ files });
  else printLines(...files);
}
