import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import type { Comparison, Figure, Suite } from './suite.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'boolean', default: false }, large: { type: 'boolean', default: false } },
});
const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const chosen = positionals.length > 0 ? positionals : values.peers || values.large ? suites : ['budget'];

const round = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

function verdict(isMet: boolean, bound: string): string {
  if (!isMet) process.exitCode = 1;
  return ` [${bound}: ${isMet ? 'met' : 'MISSED'}]`;
}

function describeComparison({ ms, budgetMs, peers = [] }: Comparison): string {
  const budget = budgetMs === undefined ? '' : verdict(ms <= budgetMs, `budget ${round(budgetMs)} ms`);
  const ratios = peers.map(({ name, ms: peerMs, target }) => {
    const goal = target === undefined ? '' : verdict(peerMs / ms >= target, `target ${target}x`);
    return `; ${name} ${round(peerMs)} ms, ${round(peerMs / ms)}x${goal}`;
  });
  return `${round(ms)} ms${budget}${ratios.join('')}`;
}

function describeFigure({ value, unit, atMost, atLeast }: Figure): string {
  const ceiling = atMost === undefined ? '' : verdict(value <= atMost, `at most ${round(atMost)}`);
  const floor = atLeast === undefined ? '' : verdict(value >= atLeast, `at least ${round(atLeast)}`);
  return `${round(value)} ${unit}${ceiling}${floor}`;
}

const unknown = chosen.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`No suite is named ${unknown}. The suites are ${suites.join(', ')}.`);
  process.exit(1);
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const { suite } = (await import(`./suites/${name}.ts`)) as { suite: Suite };
  for await (const row of suite(values))
    console.log(`  ${row.name}: ${'ms' in row ? describeComparison(row) : describeFigure(row)}`);
}
