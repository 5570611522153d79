/** Text from files and servers must not move the cursor or start a new line. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

export function printLines(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Lines of aligned columns, the first row being the header. Columns of numbers align to the right. */
export function tableLines(rows: string[][]): string[] {
  const columns = rows[0].map((_, column) => {
    const cells = rows.map((row) => row[column] ?? '');
    const isNumeric = cells.slice(1).every((cell) => /^([-+]?[\d.,]+( ?[%a-z]{1,2})?|-|)$/.test(cell));
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), 0);
    return cells.map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  return rows.map((_, row) =>
    columns
      .map((cells) => cells[row])
      .join('  ')
      .trimEnd(),
  );
}

export interface ProgressBar {
  update: (fraction: number, detail?: string) => void;
  clear(): void;
}

const BAR_WIDTH = 24;

/** Draws on standard error: in place on a terminal, and as a line every few seconds in a log. */
export function progressBar(label: string): ProgressBar {
  const { isTTY, columns } = process.stderr;
  const redrawMs = isTTY ? 50 : 5000;
  let drawnAt = isTTY ? -Infinity : performance.now();
  return {
    update(fraction, detail = '') {
      if (performance.now() - drawnAt < redrawMs) return;
      drawnAt = performance.now();
      const bar = '#'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
      const line = printable(`${label} [${bar}] ${Math.floor(fraction * 100)}% ${detail}`).trimEnd();
      process.stderr.write(isTTY ? `\r${line.slice(0, (columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
    clear() {
      if (isTTY) process.stderr.write('\r\x1b[K');
    },
  };
}
