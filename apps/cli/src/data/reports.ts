import type {
  CheckReport,
  DataSummary,
  DownloadSummary,
  ImportSummary,
  StoredSeries,
} from '@rangecast/market-data/manage';
import { tableLines } from '../terminal.ts';

const SHOWN_EXAMPLES = 5;

const FINDING_TITLES: Record<string, string> = {
  unreadable: 'Unreadable rows',
  impossible: 'Impossible rows',
  conflicting: 'Duplicate times with other values',
  repeated: 'Duplicate rows',
  gaps: 'Gaps',
  off_grid: 'Off-grid times',
  crossed: 'Crossed quotes',
  spikes: 'Spikes',
  unordered: 'Rows out of order',
  one_sided: 'One-sided quotes',
  empty: 'Rows with no prices',
  text: 'Rows of text',
};

const number = (value: number): string => value.toLocaleString('en-US');
const noteLines = (notes: string[]): string[] => notes.map((note) => `note: ${note}`);

function extent({ rows, kind, interval, first, last }: Omit<StoredSeries, 'symbol' | 'market'>): string {
  return `${number(rows)} ${kind}${interval ? ` of ${interval}` : ''}${first ? `, ${first} to ${last}` : ''}`;
}

export function downloadLines(summary: DownloadSummary): string[] {
  return [
    `${summary.symbol}: ${number(summary.added)} new; the store holds ${extent(summary)}.`,
    ...noteLines(summary.notes),
  ];
}

export function importLines(summary: ImportSummary): string[] {
  const { symbol, market, added, replaced, notes } = summary;
  return [
    `${symbol} (${market}): read ${extent(summary)}; ${number(added)} new, ${number(replaced)} replaced.`,
    ...noteLines(notes),
  ];
}

export function convertLines(summary: DataSummary, out: string): string[] {
  return [
    `Wrote ${out}: ${extent(summary)}${summary.simulated ? ' (simulated)' : ''}.`,
    ...noteLines(summary.notes),
  ];
}

export function checkLines(report: CheckReport): string[] {
  const findings = Object.entries(report.findings).flatMap(([name, { count, examples }]) => [
    `${FINDING_TITLES[name]}: ${count > 0 ? number(count) : 'none'}`,
    ...examples.slice(0, SHOWN_EXAMPLES).map(({ where, detail }) => `  ${where}${detail && `: ${detail}`}`),
    ...(count > SHOWN_EXAMPLES ? [`  and ${number(count - SHOWN_EXAMPLES)} more`] : []),
  ]);
  const verdict = report.ok
    ? 'The data can be used as it is.'
    : 'Correct the faulty rows, or pass --skip-invalid and --duplicates to leave them out.';
  return [`${extent(report)}.`, ...findings, ...noteLines(report.notes), verdict];
}

export function listLines(series: StoredSeries[]): string[] {
  if (series.length === 0)
    return ['The store is empty. Fill it with rangecast data download or rangecast data import.'];
  return tableLines([
    ['Symbol', 'Market', 'Data', 'Rows', 'First', 'Last'],
    ...series.map(({ symbol, market, interval, rows, first, last }) => [
      symbol,
      market ?? '-',
      interval ?? 'ticks',
      number(rows),
      first ?? '-',
      last ?? '-',
    ]),
  ]);
}
