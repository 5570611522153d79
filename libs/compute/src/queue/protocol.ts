import type { Redis } from 'ioredis';

// Each run has a BullMQ queue of its own, and all its keys start with `rangecast:<run>:`.
// Everything else travels by publish and subscribe, which stores nothing:
//
//   coordinator --Call (several a second)--> every worker --Answer--> coordinator

export const KEY_PREFIX = 'rangecast';

export interface Call {
  run: string;
  version: string;
  /** How long the coordinator waits for a silent worker or Redis. */
  patience_ms: number;
  cancelled: string[];
  ended: boolean;
}

export interface Answer {
  worker: string;
  version: string;
  /** How many tasks it takes at once. Zero once it has left the run, or if it never joined. */
  slots: number;
  progress: Record<string, number>;
}

export const keysOf = (run: string): Record<'alive' | 'array' | 'reply', string> => ({
  /** Expires unless the coordinator renews it. Without it, the run's other keys are rubbish. */
  alive: `${KEY_PREFIX}:${run}:alive`,
  array: `${KEY_PREFIX}:${run}:array:`,
  reply: `${KEY_PREFIX}:${run}:reply:`,
});

/** Channels ignore the database number, so it goes in their names. */
export function channelOf(redis: Redis, listener: 'workers' | `run:${string}`): string {
  return `${KEY_PREFIX}:${redis.options.db}:${listener}`;
}

const RUN_KEY = new RegExp(`^${KEY_PREFIX}:([\\da-f]{8}-[\\da-f-]{27}):`);

/** Deletes the keys of every run that has ended or whose coordinator died. */
export async function purgeEndedRuns(redis: Redis): Promise<void> {
  const isAlive = new Map<string, boolean>();
  for await (const keys of redis.scanStream({ match: `${KEY_PREFIX}:*`, count: 1000 })) {
    const rubbish: string[] = [];
    for (const key of keys as string[]) {
      const run = RUN_KEY.exec(key)?.[1];
      if (!run) continue;
      if (!isAlive.has(run)) isAlive.set(run, (await redis.exists(keysOf(run).alive)) === 1);
      if (!isAlive.get(run)) rubbish.push(key);
    }
    if (rubbish.length > 0) await redis.unlink(rubbish);
  }
}

/** Anyone can publish to a channel, so a message that is not JSON is passed over. */
export function onMessage<Message>(subscriber: Redis, handle: (message: Message) => void): void {
  subscriber.on('message', (_, text: string) => {
    let message: Message | null;
    try {
      message = JSON.parse(text) as Message | null;
    } catch {
      return;
    }
    if (message) handle(message);
  });
}
