export { type Grid, GRIDS } from './grids.ts';
export type { SearchStrategy } from './schedule.ts';
export {
  type SearchCell,
  searchClassifier,
  type SearchFold,
  type SearchRequest,
  type SearchResult,
} from './search.ts';
export { searchTasks } from './tasks.ts';
