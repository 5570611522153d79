import { BlockList, isIPv6 } from 'node:net';
import { parseOptions } from '@rangecast/errors';
import { MIN_SAMPLES } from '@rangecast/forecast/options';
import { CONFIG_FILE } from '@rangecast/runs/config';
import * as z from 'zod';

const addressSchema = z.object({
  host: z.string().min(1).optional(),
  port: z.int().min(0).max(65_535).optional(),
});

const sectionSchema = z.strictObject({
  ...addressSchema.shape,
  public_reads: z.boolean().optional(),
  allowed_hosts: z.array(z.string().toLowerCase()).default([]),
  max_samples: z.int().min(MIN_SAMPLES).default(5000),
  max_body_bytes: z.int().min(1024).default(8_000_000),
  requests_per_minute: z.int().min(1).optional(),
  max_streams: z.int().min(1).default(1000),
  max_analyses: z.int().min(1).default(4),
  forecast_log_days: z.int().min(1).max(3650).default(30),
  log_level: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

export type Address = z.input<typeof addressSchema>;
export type ApiConfig = Required<z.output<typeof sectionSchema>>;

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  return host.toLowerCase() === 'localhost' || loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

/** Checks the config file's `api` section. Who may read, and how often, depends by default on the address. */
export function apiConfig(section: unknown, address: Address = {}): ApiConfig {
  const { api } = parseOptions(z.object({ api: sectionSchema }), { api: section }, CONFIG_FILE);
  const { host = api.host ?? '127.0.0.1', port = api.port ?? 8000 } = parseOptions(addressSchema, address);
  const isLocal = isLoopback(host);
  return { public_reads: isLocal, requests_per_minute: isLocal ? 6_000_000 : 6000, ...api, host, port };
}
