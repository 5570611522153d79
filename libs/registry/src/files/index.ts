export { ifPresent, namesIn, readStored, replaceFile } from './stored.ts';
export { acquireLock, isLocked, type Lock } from './lock.ts';
