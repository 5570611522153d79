import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { html, type View } from '../html.ts';
import { onTokenRequest, type TokenRequest } from '../service/token.ts';
import { field } from './form.ts';

export function TokenDialog(): View {
  const [request, setRequest] = useState<TokenRequest | undefined>(undefined);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => onTokenRequest(setRequest), []);
  useLayoutEffect(() => dialog.current?.showModal(), [request]);
  if (!request) return null;

  // The browser closes the dialog, on Escape too, and returns the focus to where it was.
  function onClose(): void {
    const token = dialog.current!.querySelector('input')!.value.trim();
    request!.answer(dialog.current!.returnValue === 'save' ? token : null);
  }
  return html`<dialog ref=${dialog} onClose=${onClose} aria-labelledby="token-title">
    <form method="dialog">
      <h2 id="token-title">Enter the administrator's token</h2>
      ${request.wasRefused && html`<p class="bad" role="alert">That token was refused.</p>`}
      <p class="note">
        It is <code>RANGECAST_API_TOKEN</code>, or else the contents of <code>runs/api_token</code> in the
        server's home folder. This tab remembers it until it closes.
      </p>
      ${field('Token', 'token', { type: 'password', required: true, pattern: '\\s*[!-~]+\\s*' })}
      <button class="primary" value="save">Continue</button>
      <button value="cancel" formnovalidate>Cancel</button>
    </form>
  </dialog>`;
}
