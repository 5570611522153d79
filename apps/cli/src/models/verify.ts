import { RangecastError } from '@rangecast/errors';
import { readMetadata, verifySlot } from '@rangecast/registry';
import { reportFailure } from '../failure.ts';
import type { Session } from '../session.ts';
import { printJson, printLines } from '../terminal.ts';
import { compareOnnx } from './compare-onnx.ts';
import type { ModelArguments } from './index.ts';
import { selectSlots } from './select.ts';

export async function verify({ home, json }: Session, given: ModelArguments): Promise<void> {
  const models = [];
  let onnxSkipped: string | undefined;
  for (const { symbol, slot } of selectSlots(home, given)) {
    const { sound, problems } = await verifySlot(home, symbol, slot);
    let compared = 0;
    for (const version of onnxSkipped ? [] : sound) {
      try {
        compared += await compareOnnx(home, symbol, slot, version);
      } catch (error) {
        if (!(error instanceof RangecastError)) throw error;
        if (error.code === 'missing_peer') onnxSkipped = error.message;
        // Retention in another process may have removed the version meanwhile.
        else if (readMetadata(home, symbol, slot, version))
          problems.push(`${symbol} ${slot} ${version}: ${error.message}`);
      }
    }
    models.push({ symbol, horizon: slot, checksums_match: sound, onnx_files_compared: compared, problems });
    if (json) continue;
    const summary = `ok (versions: ${sound.length}, ONNX files compared: ${compared})`;
    printLines(
      `${symbol} ${slot}: ${problems.length > 0 ? 'DAMAGED' : summary}`,
      ...problems.map((text) => `  ${text}`),
    );
  }

  const problems = models.flatMap((model) => model.problems);
  const report = { ok: problems.length === 0, models, onnx_skipped: onnxSkipped };
  if (!json && models.length === 0) printLines('No models are saved here.');
  if (!json && onnxSkipped) printLines(`The ONNX files were checked by checksum only. ${onnxSkipped}`);
  if (!report.ok) {
    const others = problems.length > 1 ? ` (The first of ${problems.length} problems.)` : '';
    reportFailure(new RangecastError('damaged_model', problems[0] + others), json, report);
  } else if (json) printJson(report);
}
