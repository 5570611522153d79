export { type RegressionScores, scoreRegression } from './regression.ts';
