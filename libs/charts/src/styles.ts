/** Charts and tables carry only class names, so any page that shows them includes this once. */
export const chartStyles = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b2330; --muted: #5b6675; --rule: #e2e6ec; --good: #12744a; --bad: #b93425;
  --colour-0: #2f6fd0; --colour-1: #e07b1a; --colour-2: #1b9a77; --colour-3: #a254c4; --colour-4: #d1495b; --colour-5: #8b95a3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #10141a; --card: #191f28; --ink: #e5e9f0; --muted: #9aa5b4; --rule: #2b3441; --good: #5fd0a0; --bad: #ff8f80;
    --colour-0: #5b9bf5; --colour-1: #f2a04b; --colour-2: #3fc39f; --colour-3: #c286e0; --colour-4: #ee7585; --colour-5: #7f8a99;
  }
}
${[0, 1, 2, 3, 4, 5].map((place) => `.chart .colour-${place} { color: var(--colour-${place}); }`).join('\n')}
.chart { display: block; width: 100%; height: auto; overflow: visible; font: 12px system-ui, sans-serif; }
.chart text { fill: var(--muted); dominant-baseline: central; font-variant-numeric: tabular-nums; }
.chart .middle { text-anchor: middle; }
.chart .end { text-anchor: end; }
.chart .strong { fill: var(--ink); }
.chart .grid { stroke: var(--rule); }
.chart .axis { stroke: var(--muted); }
.chart .reference { stroke: var(--ink); stroke-dasharray: 4 4; opacity: .6; }
.chart .whisker { stroke: var(--ink); fill: none; opacity: .7; }
.chart .solid { fill: currentColor; }
.chart .faint { fill: currentColor; opacity: .45; }
.chart .band { fill: currentColor; opacity: .2; }
.chart .box { fill: currentColor; fill-opacity: .22; stroke: currentColor; }
.chart .line { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round; stroke-linecap: round; }
.chart .dense { stroke-width: 1; opacity: .85; }
.chart .dashed { stroke-dasharray: 5 4; }
.table { overflow-x: auto; }
.table table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
.table th, .table td { padding: 6px 10px; text-align: left; }
.table th { color: var(--muted); font-size: 12.5px; font-weight: 600; vertical-align: bottom; }
.table td { border-top: 1px solid var(--rule); }
.table tbody tr:hover { background: var(--page); }
.table .group { text-align: center; color: var(--ink); background: linear-gradient(var(--muted), var(--muted)) bottom / calc(100% - 20px) 1px no-repeat; }
.table .number { text-align: right; }
.table td.number { white-space: nowrap; }
.table .strong { font-weight: 650; }
.table .muted { color: var(--muted); }
.table .good { color: var(--good); }
.table .bad { color: var(--bad); }
`;

export const pageStyles = `
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, sans-serif; }
main { max-width: 1220px; margin: 0 auto; padding: 36px 20px 72px; }
h1 { margin: 0; font-size: 28px; line-height: 1.25; letter-spacing: -.01em; overflow-wrap: anywhere; }
h2 { margin: 44px 0 12px; font-size: 21px; }
h3 { margin: 28px 0 8px; font-size: 16px; }
p, ul { max-width: 86ch; margin: 10px 0; }
ul { padding-left: 20px; }
li { margin: 5px 0; }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; margin-top: 16px; padding-top: 12px; border-top: 1px solid var(--rule); }
nav a { color: var(--colour-0); font-size: 14px; text-decoration: none; }
nav a:hover { text-decoration: underline; }
figure, .statistics > div { min-width: 0; padding: 14px 16px; background: var(--card); border: 1px solid var(--rule); border-radius: 8px; break-inside: avoid; }
figure { margin: 14px 0; overflow-x: auto; }
figure .wide { min-width: 860px; }
figcaption { margin-bottom: 10px; font-size: 14px; font-weight: 600; }
figure .note { max-width: none; margin-bottom: 0; }
summary { padding: 8px 0; font-weight: 600; cursor: pointer; }
details { border-bottom: 1px solid var(--rule); }
.columns, .statistics { display: grid; gap: 14px; margin: 14px 0; grid-template-columns: repeat(auto-fill, minmax(min(100%, var(--narrowest)), 1fr)); }
.columns > figure { margin: 0; }
.of-2 { --narrowest: 420px; }
.of-3 { --narrowest: 320px; }
.of-4 { --narrowest: 250px; }
.of-4 .table th, .of-4 .table td { padding: 4px; }
.chart + .table { margin-top: 12px; }
.statistics { grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); }
dt { color: var(--muted); font-size: 13px; }
dd { margin: 0; font-size: 24px; font-weight: 650; font-variant-numeric: tabular-nums; }
.note { color: var(--muted); font-size: 13px; font-weight: 400; }
`;
