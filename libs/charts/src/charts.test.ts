import { describe, expect, it } from 'vitest';
import * as charts from './index.ts';

const { barChart, boxChart, heatMap, histogram, lineChart, table } = charts;

const everyChart = (text, values) => {
  const labels = { title: text, xLabel: text, yLabel: text, references: [{ value: 1, label: text }] };
  const twice = (series) => [
    { name: text, ...series },
    { name: text, ...series },
  ];
  const categories = values.map(() => text);
  const known = values.filter(Number.isFinite);
  return [
    lineChart({
      ...labels,
      x: values.map((_, row) => row),
      series: twice({ values, markers: true }),
      bands: twice({ lower: values, upper: values }),
    }),
    barChart({
      ...labels,
      categories,
      series: twice({ values, errors: values.map((value) => [value, value]) }),
    }),
    boxChart({
      ...labels,
      categories,
      series: twice({ boxes: known.map((at) => ({ low: at, q1: at, median: at, q3: at, high: at })) }),
    }),
    histogram({ ...labels, series: twice({ edges: [0, ...known.map((_, bin) => bin + 1)], counts: known }) }),
    heatMap({ ...labels, rows: [text], columns: categories, values: [values] }),
  ];
};

const attributes = (markup, tag, name) =>
  [...markup.matchAll(new RegExp(`<${tag} [^>]*?\\b${name}="([^"]*)"`, 'g'))].map((match) => match[1]);

describe('charts', () => {
  it('keep text as text', () => {
    const text = `"><script>'&`;
    const content = [
      ...everyChart(text, [1, 2]),
      table({ columns: [text], groups: [{ name: text, span: 1 }], rows: [[text], [{ text, tone: 'good' }]] }),
      charts.figure(text, '', text),
      charts.details(text, [charts.heading(text), charts.paragraph(text), charts.list([text])]),
      charts.statistics([{ label: text, value: text, detail: text }]),
    ];
    const html = charts.page({
      title: text,
      subtitle: text,
      sections: Array(3).fill({ title: text, content }),
    });
    expect(html).not.toContain('<script');
    expect(html).toContain('&quot;&gt;&lt;script&gt;&#39;&amp;');
  });

  it.each([[[]], [[0, 0]], [[5]], [[1, null, NaN, 2]]])('draw %j with finite coordinates', (values) => {
    for (const chart of everyChart('a', values)) expect(chart).not.toMatch(/NaN|Infinity|undefined/);
  });

  it('draw bars from zero, in proportion', () => {
    const chart = barChart({
      title: '',
      categories: ['a', 'b', 'c'],
      series: [{ name: '', values: [10, 20, -10] }],
    });
    const [small, large, negative] = attributes(chart, 'rect', 'height').map(Number);
    const tops = attributes(chart, 'rect', 'y').map(Number);
    expect(large / small).toBeCloseTo(2, 2);
    expect(negative).toBeCloseTo(small, 1);
    expect(tops[2]).toBeCloseTo(tops[0] + small, 1);
  });

  it('break a line where a value is missing', () => {
    const chart = lineChart({
      title: '',
      x: [1, 2, 3, 4, 5],
      series: [{ name: '', values: [1, 2, null, 4, 5] }],
    });
    expect(attributes(chart, 'path', 'd')[0].match(/M/g)).toHaveLength(2);
  });

  it('label times in UTC', () => {
    const x = [Date.UTC(2025, 0, 30, 18), Date.UTC(2025, 0, 31, 12)];
    const chart = lineChart({ title: '', x, isTime: true, series: [{ name: '', values: [1, 2] }] });
    expect(chart).toMatch(/>21:00<.*>31 Jan<.*>03:00</);
  });

  it('align columns of numbers to the right', () => {
    const markup = table({
      columns: ['a', 'b'],
      rows: [
        ['x', '−1.5%'],
        ['2', '–'],
      ],
    });
    expect(attributes(markup, 'td', 'class')).toEqual(['text', 'number', 'text', 'number']);
  });
});
