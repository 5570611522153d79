import { readdirSync } from 'node:fs';
import { hasTestData, testDataPath } from '@rangecast/testing';
import { describe, expect, test } from 'vitest';
import { findGaps, loadCandles } from '../index.ts';
import { checkData } from '../manage/index.ts';
import { at, csvOf, readPath, readText, rowsOf, STEP } from '../market.fixture.ts';

const noon = at('2025-09-01T12:00:00');
const quote = [noon + 37, 1.1, 1.2];
const candle = [noon, 10, 12, 9, 11];

test.each([
  [
    'Tickstory',
    'Timestamp,Bid price,Ask price,Bid volume,Ask volume\n20250901 12:00:00:037,1.1,1.2,3,4',
    [...quote, 3, 4],
  ],
  ['TrueFX', 'EUR/USD,20250901 12:00:00.037,1.1,1.2', [...quote, null, null]],
  ['HistData', '20250901 120000037,1.1,1.2,0', [...quote, null, null]],
  [
    'dukascopy-node',
    `timestamp,askPrice,bidPrice,askVolume,bidVolume\n${noon + 37},1.2,1.1,4,3`,
    [...quote, 3, 4],
  ],
  ['dukascopy-node, no header', `${noon + 37},1.2,1.1,4,3`, [...quote, 3, 4]],
  [
    'Binance bookTicker',
    `update_id,best_bid_price,best_bid_qty,best_ask_price,best_ask_qty,transaction_time,event_time\n77,1.1,3,1.2,4,${noon + 37},${noon + 40}`,
    [...quote, 3, 4],
  ],
  ['Binance bookTicker, no header', `2948552298577,1.1,3,1.2,4,${noon + 37},${noon + 40}`, [...quote, 3, 4]],
  ['Kraken', `${noon / 1000},10,12,9,11,5,77`, [...candle, 5]],
  ['HistData bars', '20250901 120000;10.0;12.0;9.0;11.0;0', [...candle, 0]],
  [
    'Stooq',
    '<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>\nX,5,20250901,120000,10,12,9,11,5',
    [...candle, 5],
  ],
  [
    'yfinance',
    'Price,Close,High,Low,Open,Volume\nTicker,X,X,X,X,X\nDatetime,,,,,\n2025-09-01 08:00:00-04:00,11,12,9,10,5',
    [...candle, 5],
  ],
  [
    'pandas, with its index',
    ',open_time,open,high,low,close,close_time\n0,2025-09-01 12:00,10,12,9,11,2025-09-01 12:05',
    [...candle, null],
  ],
  [
    'a US spreadsheet',
    'Date,Price,Open,High,Low,Vol.\n"Sep 1, 2025 12:00 PM",$11,$10,$12,$9,1.5K',
    [...candle, 1500],
  ],
])('%s', async (_, text, row) => expect(rowsOf((await readText(text)).series)).toEqual([row]));

test('MetaTrader 5 ticks, in UTF-16, carry the unchanged side forward', async () => {
  const lines = [
    '<DATE> <TIME> <BID> <ASK> <LAST> <VOLUME> <FLAGS>',
    '2025.09.01 12:00:00.037 1.1 1.2   6',
    '2025.09.01 12:00:01.037  1.3   4',
    '2025.09.01 12:00:01.500   1.2 5 8',
    '2025.09.01 12:00:02.037 1.25    2',
  ];
  const { series } = await readText(
    Buffer.from(`\ufeff${lines.join('\r\n').replaceAll(' ', '\t')}`, 'utf16le'),
  );
  expect(rowsOf(series).map((row) => row.slice(0, 3))).toEqual([
    quote,
    [noon + 1037, 1.1, 1.3],
    [noon + 2037, 1.25, 1.3],
  ]);
});

describe.skipIf(!hasTestData)('real files', () => {
  // Rows, interval, then the time, first price and last volume column of the oldest row.
  const dialects = {
    'binance-rest-klines.json': [500, '1m', '2024-11-16T09:07:00', 0.7227, 574761.5],
    'binance-vision-futures-header.csv': [199, '5m', '2025-01-01T00:00:00', 93548.8, 341.604],
    'binance-vision-spot-microseconds.csv': [200, '5m', '2025-01-01T00:00:00', 93576, 45.9416],
    'binance-vision-spot-ms.csv': [200, '5m', '2023-01-01T00:00:00', 16541.77, 486.60903],
    'cryptodatadownload-2020.csv': [198, '1h', '2020-09-11T02:00:00', 10305.39, 1875.32],
    'dukascopy-api-2026-ticks-EURUSD.json': [3551, null, '2026-07-13T12:00:00.093', 1.14273, 1.8],
    'dukascopy-fxdata-ticks-noheader.csv': [200, null, '2014-01-01T22:00:58.616', 1.37553, 0.1],
    'dukascopy-node-bars.csv': [199, '1d', '2017-01-01T00:00:00', 1.05148, 352.85],
    'dukascopy-node-ticks-btcusd.json': [8523, null, '2023-02-20T12:00:00.084', 24849.4, null],
    'dukascopy-web-bars-gmt.csv': [199, '1m', '2019-03-14T00:00:00', 1.13304, 279.38],
    'dukascopy-web-bars-local.csv': [199, '1d', '2003-05-04T21:00:00', 1.12354, 1053162.797],
    'dukascopy-web-ticks-gmt.csv': [199, null, '2021-08-02T00:00:00.139', 1.1866200000000002, 0.82],
    'dukascopy-web-ticks-local.csv': [199, null, '2021-04-01T07:00:00.589', 3430.656, 0.0075],
    'freqtrade-ETH_USDT-5m.json': [8583, '5m', '2021-04-20T20:40:00', 2308.07, 5585.38278],
    'freqtrade-XRP_ETH-5m.feather': [706, '5m', '2019-10-11T00:00:00', 0.00141342, 3478],
    'histdata-ticks.csv': [200, null, '2020-01-01T22:00:00.065', 1.1212, null, { timezone: 'EST' }],
    'mt4-bars.csv': [200, '5m', '2019-03-20T18:15:00', 1.14111, 273],
    'mt5-bars.csv': [199, '5m', '2025-06-30T21:00:00', 1.17812, 312, { timezone: 'America/New_York+7' }],
    'tradingview-iso-offset.csv': [199, '5m', '2025-04-07T00:00:00', 78430, null],
    'tradingview-unix.csv': [199, '5m', '2021-03-30T13:00:00', 59112.81, 263.90290299999936],
    'truefx-reformatted-ticks.csv': [199, null, '2013-01-01T22:00:00.295', 86.655, null],
    'yahoo-daily.csv': [196, '1d', '2020-07-16T00:00:00', 9191.980469, 15713967523],
    '../ticks/bi5': [266_219, null, '2019-02-04T00:00:00.994', 1.14543, 1],
  };

  test('no dialect is left out', () =>
    expect(Object.keys(dialects)).toEqual(expect.arrayContaining(readdirSync(testDataPath('dialects')))));

  test.each(Object.entries(dialects))('%s', async (file, [rows, interval, time, price, volume, options]) => {
    const { series, extent } = await readPath(testDataPath(`dialects/${file}`), {
      now: Infinity,
      ...options,
    });
    const first = Object.values(series).map((column) => column?.[0] ?? null);
    expect([extent.rows, extent.interval, first[0], first[1], first.at(-1)]).toEqual([
      rows,
      interval,
      at(time),
      price,
      volume,
    ]);
  });

  const load = async (name) =>
    (await loadCandles({ home: '', file: [testDataPath(`candles/${name}`)] })).candles;

  test('compressed Feather and CSV give the same candles', async () =>
    expect(csvOf(await load('ETH_USDT-5m.feather')) === csvOf(await load('ETHUSDT-5m-2024.csv.gz'))).toBe(
      true,
    ));

  test('stamps that turn to microseconds mid-file leave no gap', async () => {
    const { time } = await load('BTCUSDT-5m-2023-03_2025-08.csv.gz');
    expect([time.length, findGaps(time, STEP)]).toEqual([256_728, []]);
  });

  test('the outages and off-grid candles of February 2018 are found', async () => {
    const { ok, findings } = await checkData({
      home: '',
      file: [testDataPath('candles/BTCUSDT-5m-2018-02.csv.gz')],
    });
    expect([ok, findings.off_grid.count]).toEqual([true, 241]);
    expect(findings.gaps.examples.map(({ line }) => line)).toEqual([2023, 2264, 2526]);
  });
});
