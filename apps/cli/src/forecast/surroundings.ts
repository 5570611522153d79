import type { Surroundings } from '@rangecast/forecast';
import { loadConfig } from '@rangecast/runs/config';
import type { Command } from 'commander';
import { sessionOf } from '../session.ts';

/** For commands that are too quick to need a run. */
export function surroundingsOf(command: Command): Surroundings {
  const { home, endpoints } = sessionOf(command);
  return { home, endpoints, config: loadConfig(home), now: Date.now };
}
