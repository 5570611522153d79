import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find((file) => existsSync(file));

export const hasBrowser = Boolean(executablePath);
if (!hasBrowser)
  process.stderr.write("The dashboard's browser tests are skipped: no chromium is on the PATH.\n");

let launched;
afterAll(async () => (await launched)?.close());

/**
 * A page of `service`. The test fails if it throws, logs an error or asks another host for anything.
 * Chromium itself logs each failed request; a test that causes some says so with `failsRequests`.
 */
export async function visit(service, hash = '', { failsRequests = false, ...options } = {}) {
  const args = [
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--no-proxy-server',
    '--disable-gpu',
  ];
  const browser = await (launched ??= chromium.launch({ executablePath, args }));
  const page = await browser.newPage(options);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => {
    const isExpected = failsRequests && message.text().startsWith('Failed to load resource');
    if (message.type() === 'error' && !isExpected) problems.push(message.text());
  });
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== service.url && problems.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(`${service.url}/${hash}`);
  return page;
}
