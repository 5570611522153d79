#!/usr/bin/env node
import { Command } from 'commander';
import { registerData } from './data/index.ts';
import { reportFailure } from './failure.ts';
import { registerForecast } from './forecast/index.ts';
import { registerModels } from './models/index.ts';
import { registerQueue } from './queue/index.ts';
import { registerServe } from './serve/index.ts';
import { registerStudy } from './study/index.ts';

declare const RANGECAST_VERSION: string;

const program = new Command('rangecast')
  .description('Train, check and serve models of short-term market movement.')
  .version(RANGECAST_VERSION)
  .option('--home <dir>', 'folder for models, data and rangecast.config.json (default: RANGECAST_HOME or .)')
  .option('--json', 'print only JSON on standard output')
  .configureHelp({ showGlobalOptions: true });

// Each command imports its implementation when it runs, so that --help loads none of them.
for (const register of [
  registerForecast,
  registerModels,
  registerData,
  registerStudy,
  registerServe,
  registerQueue,
])
  register(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// With a small heap and many large arrays, V8 would stop for a full collection several times in each training.
// A changed flag voids Node's cached code, so the change waits until the threads have started.
setTimeout(
  () => process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=300'),
  1000,
).unref();

await program.parseAsync().catch((error) => reportFailure(error, program.opts().json === true));
