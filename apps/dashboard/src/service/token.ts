const KEY = 'rangecast-token';

export interface TokenRequest {
  wasRefused: boolean;
  /** Null declines. */
  answer: (token: string | null) => void;
}

let prompt: (request: TokenRequest | undefined) => void = () => undefined;
let asking: Promise<string | null> | undefined;
let hasDeclined = false;

export function onTokenRequest(show: typeof prompt): void {
  prompt = show;
}

/** Requests that need the token at the same moment share one question. It is kept until the tab closes. */
export function askForToken(wasRefused = false): Promise<string | null> {
  return (asking ??= new Promise((resolve) =>
    prompt({
      wasRefused,
      answer(token) {
        if (token) sessionStorage.setItem(KEY, token);
        [asking, hasDeclined] = [undefined, !token];
        prompt(undefined);
        resolve(token);
      },
    }),
  ));
}

/** `fetch` with the token. It asks for one before an action, and after a refusal. */
export async function fetchWithToken(input: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  const isAction = init.method === 'POST';
  let token = sessionStorage.getItem(KEY) ?? (isAction ? await askForToken() : null);
  for (;;) {
    if (isAction && !token) throw new DOMException('No token was given.', 'AbortError');
    const headers = new Headers(init.headers);
    if (token) headers.set('Authorization', `Bearer ${token}`);
    const response = await fetch(input, { ...init, headers });
    // Reads repeat by themselves, so they must not keep asking someone who has said no.
    if (response.status !== 401 || (hasDeclined && !isAction)) return response;
    if (sessionStorage.getItem(KEY) === token) sessionStorage.removeItem(KEY);
    token = sessionStorage.getItem(KEY) ?? (await askForToken(token !== null));
    if (!token && !isAction) return response;
  }
}
