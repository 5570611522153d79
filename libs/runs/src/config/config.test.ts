import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@rangecast/testing';
import { expect, test } from 'vitest';
import { CONFIG_FILE, loadConfig } from './index.ts';

function load(text) {
  const home = scratchFolder();
  writeFileSync(join(home, CONFIG_FILE), text);
  return loadConfig(home);
}

test('without a file, training stops after 30 minutes and repeats on Sundays at 02:00 UTC', () =>
  expect(loadConfig(scratchFolder())).toMatchObject({
    runs: { training_timeout_minutes: 30 },
    scheduler: { cron: '0 2 * * 0', timezone: 'UTC' },
    api: {},
  }));

test('the sections compose, in a file as Notepad saves it', () =>
  expect(
    load('\ufeff{\r\n"samples": 900, "api": {"any": 1}, "scheduler": {"symbols": ["btcusdt"]}}\r\n'),
  ).toMatchObject({
    samples: 900,
    api: { any: 1 },
    scheduler: { symbols: ['BTCUSDT'], degradation: { cooldown_hours: 24 } },
  }));

test.each([
  ['{\n"samples": 900,\n}', /not valid JSON: .* on line 3/],
  ['{\n"samples": oops\n}', /^rangecast.config.json is not valid JSON: .*oops.*$/],
  ['{"sample": 900}', /in rangecast.config.json: Unrecognized key: "sample"/],
  ['{"scheduler": {"timezone": "Mars"}}', /scheduler.timezone "Mars"/],
  ['{"scheduler": {"degradation": {"window": 10}}}', /min_outcomes must not exceed window/],
  ['{"runs": {"training_timeout_minutes": 1e9}}', /runs.training_timeout_minutes/],
])('%j is refused', (text, message) => expect(() => load(text)).toThrow(message));
