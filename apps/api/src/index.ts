export type { AppType } from './app.ts';
export { type Address, apiConfig } from './config.ts';
export type { ErrorBody } from './http/errors.ts';
export { createLog } from './log.ts';
export { type ApiServer, startServer } from './server.ts';
export { resolveToken } from './token.ts';
