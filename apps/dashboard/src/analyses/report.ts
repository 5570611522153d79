import { useEffect, useMemo, useRef } from 'preact/hooks';
import { html, type View } from '../html.ts';
import { failed, whenLoaded } from '../parts/states.ts';
import { api, saveFile, succeeded } from '../service/client.ts';
import { useAction, useLoaded } from '../service/hooks.ts';

const run = api.runs[':id'];

/** A finished run's report, in a frame that runs no script and is as tall as its contents. */
export function Report({ id }: { id: string }): View {
  const report = useLoaded(async () => (await succeeded(run.report.$get({ param: { id } }))).blob(), [id]);
  const saving = useAction();
  const url = useMemo(() => report.value && URL.createObjectURL(report.value), [report.value]);
  const observer = useRef<ResizeObserver | undefined>(undefined);
  useEffect(
    () => () => {
      observer.current?.disconnect();
      if (url) URL.revokeObjectURL(url);
    },
    [url],
  );

  function fit({ target }: Event): void {
    const frame = target as HTMLIFrameElement;
    const { body } = frame.contentDocument!;
    body.querySelector('main')?.style.setProperty('padding', '0');
    observer.current = new ResizeObserver(() =>
      requestAnimationFrame(() => (frame.style.height = `${body.scrollHeight + 32}px`)),
    );
    observer.current.observe(body);
  }
  const saveJson = (): void =>
    saving.run(async () =>
      saveFile(`${id}.json`, await (await succeeded(run.result.$get({ param: { id } }))).blob()),
    );

  return whenLoaded(
    report,
    'the report',
    (page) =>
      html`<div class="spread">
          <h2>Report</h2>
          <span class="buttons">
            <button onClick=${() => saveFile(`${id}.html`, page)}>Save as HTML</button>
            <button onClick=${saveJson}>Save as JSON</button>
          </span>
        </div>
        ${failed(saving.failure)}
        <iframe title="Report" sandbox="allow-same-origin" src=${url} onLoad=${fit} />`,
  );
}
