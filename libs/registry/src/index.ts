export {
  describeSlot,
  hasLiveModel,
  type SlotListing,
  type Verification,
  verifySlot,
  type VersionListing,
} from './inspect.ts';
export { listSlots, listSymbols, liveStamp, slotSchema, versionSchema } from './layout.ts';
export { type LogEntry, readLog } from './log.ts';
export {
  readArtifact,
  readMetadata,
  type RegistryFields,
  type StoredArtifact,
  type StoredMetadata,
} from './metadata.ts';
export { type ChangeOptions, type LiveChange, promote, rollback, unpin } from './promote.ts';
export { type NewArtifact, type NewVersion, type SavedVersion, saveVersion } from './save.ts';
