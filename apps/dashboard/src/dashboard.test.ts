import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CANDLE_MS, ENDLESS, startService, TOKEN } from '@rangecast/api/fixture';
import { repositoryRoot } from '@rangecast/testing';
import { describe, expect, test } from 'vitest';
import { hasBrowser, visit } from './browser.fixture.ts';

const see = (page, text) => page.getByText(text).first().waitFor();
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const go = (page, name) => page.getByRole('link', { name, exact: true }).click();

async function giveToken(page, token = TOKEN) {
  await page.getByLabel('Token', { exact: true }).fill(token);
  await press(page, 'Continue');
}

test("the page's script is under 250 KB gzipped", () => {
  expect(gzipSync(readFileSync(join(repositoryRoot, 'dist/dashboard/main.js'))).length).toBeLessThan(250_000);
});

describe.skipIf(!hasBrowser)('in Chromium', () => {
  test('a user trains, sees the forecast follow the candles, and rolls back, giving the token once', async () => {
    const service = await startService();
    const page = await visit(service);
    await go(page, 'Train DEMO');
    await page.getByLabel('Symbol', { exact: true }).fill('btcusdt');
    await press(page, 'Train');
    await giveToken(page);
    await see(page, 'It met the thresholds and went live. Too few to judge');
    await page
      .getByRole('row', { name: /^High, MAE .* 2\.0%$/ })
      .first()
      .waitFor();
    await page.getByLabel('Samples').fill('900');
    await press(page, 'Train');
    await see(page, '900 samples of BTCUSDT');

    await go(page, 'See the forecast');
    await see(page, 'Version 1.0.1');
    service.clock.now += 12 * CANDLE_MS;
    const { as_of, predictions } = (await service.get('/api/predict/BTCUSDT')).body;
    await page.locator(`time[datetime="${as_of}"]`).waitFor();
    await see(page, '1,012 loaded');
    await see(page, 'On candles that the model had not seen');
    const card = page.getByRole('button', { name: /^Next 30m/ });
    expect(Number(await card.locator('.high b').textContent())).toBeCloseTo(predictions.scalping.high, 2);
    await page.getByLabel('Price', { exact: true }).fill('100000');
    await press(page, 'Check');
    await see(page, /^Scalping, by/);

    await go(page, 'Models');
    await press(page, 'Roll back to 1.0.0');
    await page.getByRole('row', { name: /^1\.0\.0 live, pinned/ }).waitFor();
    await page.getByLabel('Download 1.0.0').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press(page, 'xgb_high_v1.0.0.onnx'),
    ]);
    const stored = join(service.home, 'trained_models/BTCUSDT/scalping', download.suggestedFilename());
    expect(readFileSync(await download.path()).equals(readFileSync(stored))).toBe(true);
    await go(page, 'Forecast');
    await see(page, 'Version 1.0.0');
  });

  test('the keyboard alone starts and cancels a training, and a wrong token is asked for again', async () => {
    const page = await visit(await startService({ config: ENDLESS }), '', { failsRequests: true });
    async function tabTo(locator) {
      for (
        let presses = 0;
        !(await locator.evaluate((element) => element === document.activeElement));
        presses++
      ) {
        expect(presses).toBeLessThan(25);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press('Enter');
    }
    await tabTo(page.getByRole('link', { name: 'Train', exact: true }));
    await tabTo(page.getByRole('button', { name: 'Train' }));
    for (const [prompt, token] of [
      ["administrator's token", 'wrong'],
      ['That token was refused', TOKEN],
    ]) {
      await see(page, prompt);
      await page.keyboard.type(`${token}\n`);
    }
    await page.getByRole('progressbar', { name: /Training DEMO/ }).waitFor();
    await tabTo(page.getByRole('button', { name: 'Cancel' }));
    await see(page, 'The last training of DEMO was cancelled');
  });

  test('markup in a symbol, an error or a reason stays text', async () => {
    const markup = '<U ID=INJECTED>X</U>';
    const service = await startService();
    await service.train();
    await service.post('/api/models/BTCUSDT/scalping/promote', { reason: markup });
    const page = await visit(service, `#forecast?symbol=${encodeURIComponent(markup)}`, {
      failsRequests: true,
    });
    await page.getByRole('heading', { name: markup }).waitFor();
    await page.getByRole('alert').getByText(markup).waitFor();
    expect(await page.locator('u').count()).toBe(0);
    await page.goto(`${service.url}/#models?symbol=BTCUSDT`);
    await page.getByRole('cell', { name: markup }).waitFor();
    expect(await page.locator('u').count()).toBe(0);
  });

  test('an unreachable exchange, stale candles and a stopped server each say what to do', async () => {
    const service = await startService({ host: '0.0.0.0' });
    await service.train();
    const page = await visit(service, '', { failsRequests: true });
    await giveToken(page);
    await see(page, 'Next 30m');
    service.binance.fail({ status: 451 });
    service.clock.now += 3 * CANDLE_MS;
    await see(page, 'No current forecast');
    expect(await page.getByText('Next 30m').count()).toBe(0);
    service.binance.recover();
    service.clock.now += 10_000;
    await see(page, 'Next 30m');

    await go(page, 'Train');
    service.binance.fail({ status: 500 });
    await page.getByLabel('Symbol', { exact: true }).fill('ETHUSDT');
    await press(page, 'Train');
    await see(page, /The exchange cannot be reached.*Try again later/);
    await go(page, 'Forecast');
    await see(page, 'Next 30m');
    await service.close();
    await see(page, 'Check that rangecast serve is running');
    expect(await page.getByText('Next 30m').count()).toBe(0);
  });

  test('on a dark phone, DEMO is labelled, loads a year of candles, and backtests, and no page scrolls sideways', async () => {
    const service = await startService();
    await service.train('DEMO');
    const page = await visit(service, '', { viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
    await see(page, 'These prices are simulated');
    await press(page, 'Year');
    await see(page, /105,12\d loaded/);
    await go(page, 'Backtest');
    await page.getByLabel('From').fill('2024-01-01');
    await press(page, 'Start the backtest');
    await giveToken(page);
    await page.frameLocator('iframe').locator('svg').first().waitFor();
    for (const [name, text] of [
      ['Study', 'No study has run'],
      ['Models', 'Promotion log'],
      ['Train', 'Last training'],
      ['Backtest', 'Save as HTML'],
      ['Forecast', 'Actual high'],
    ]) {
      await go(page, name);
      await see(page, text);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
  });
});
