import { readFile } from 'node:fs/promises';
import { distFolder } from '@rangecast/kernels';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { etag } from 'hono/etag';

const FILES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/main.js': ['main.js', 'text/javascript; charset=utf-8'],
  '/main.css': ['main.css', 'text/css; charset=utf-8'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
};

/** The browser itself then refuses other hosts, inline scripts and being framed. */
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** The dashboard's files hold no data, so they need no token: the page asks for it. */
export function dashboardRoutes(): Hono {
  const routes = new Hono();
  for (const [path, [file, type]] of Object.entries(FILES))
    routes.get(path, compress(), etag(), async (c) =>
      c.body(await readFile(new URL(`dashboard/${file}`, distFolder), 'utf8'), 200, {
        'Content-Type': type,
        'Content-Security-Policy': POLICY,
        'Cache-Control': 'no-cache',
      }),
    );
  return routes;
}
