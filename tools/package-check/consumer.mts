// A user's program. Each @ts-expect-error fails the check if a type has decayed to `any`.

import assert from 'node:assert/strict';
import { type Forecast, loadForecaster, openRangecast, RangecastError } from 'rangecast';
import { fromJson, predict, toJson, train } from 'rangecast/boost';
import { classify, fitClassifier } from 'rangecast/classifiers';

const x = Float32Array.from({ length: 200 }, (_, row) => row / 100);
const data = { columns: [x] };
const labels = x.map(Math.floor);

const booster = fromJson(toJson(train(data, labels, { max_depth: 2 })));
assert.deepEqual(predict(booster, data).map(Math.round).map(Math.abs), labels);
// @ts-expect-error: the parameter is max_depth
assert.throws(() => train(data, labels, { depth: 2 }), RangecastError);

assert.equal(classify(fitClassifier('svm', data, labels, { C: 10 }), data)[199], 1);
// @ts-expect-error: there is no such classifier
assert.throws(() => fitClassifier('knn', data, labels), RangecastError);

const rangecast = await openRangecast({ home: 'home' });
await rangecast.train({ symbols: ['DEMO'], horizon: 'scalping' });
// @ts-expect-error: there is no such recipe
await assert.rejects(rangecast.train({ symbols: ['DEMO'], recipe: 'lucky' }), RangecastError);
const forecast: Forecast = await rangecast.predict({ symbol: 'DEMO' });
await rangecast.close();
assert(forecast.predictions.scalping.high > forecast.close);
await assert.rejects(loadForecaster('home', 'DEMO').predict([]), RangecastError);

console.log('ok');
