import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const core = ['layer:core'];
const learning = [...core, 'layer:learning', 'layer:classifiers'];
const services = [...learning, 'layer:service'];
const workflows = [...services, 'layer:workflow'];
const runs = [...workflows, 'layer:runs'];
const everything = [...runs, 'layer:app', 'layer:testing'];

/** What each layer may import: the layers below it, and three sideways exceptions. */
const allowedImports = {
  'layer:core': core,
  'layer:learning': core,
  'layer:classifiers': [...core, 'name:boost'],
  'layer:service': learning,
  'layer:workflow': services,
  'layer:runs': workflows,
  'layer:app': runs,
  'layer:cli': [...runs, 'name:api', 'name:scheduler'],
  'layer:dashboard': [...services, 'name:api'],
  'layer:tool': everything,
  'layer:testing': [],
};

const boundaries = (allow) => [
  'error',
  {
    allow,
    checkDynamicDependenciesExceptions: ['@rangecast/.*'],
    depConstraints: Object.entries(allowedImports).map(([sourceTag, onlyDependOnLibsWithTags]) => ({
      sourceTag,
      onlyDependOnLibsWithTags,
    })),
  },
];

const tests = ['**/*.test.ts', '**/*.fixture.ts'];

export default defineConfig(
  { ignores: ['**/dist', '.nx', '.peers'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    plugins: { '@nx': nx },
    rules: { '@nx/enforce-module-boundaries': boundaries([]), eqeqeq: 'error' },
  },
  {
    files: ['{libs,apps,tools}/*/src/**/*.ts'],
    ignores: tests,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-import-type-side-effects': 'error',
    },
  },
  {
    files: ['libs/*/src/**/*.ts'],
    ignores: tests,
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only apps read the environment.' },
      ],
    },
  },
  {
    files: ['apps/dashboard/**/*.ts'],
    ignores: tests,
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [{ group: ['@rangecast/api', '@rangecast/api/*'], allowTypeImports: true }] },
      ],
    },
  },
  { files: tests, rules: { '@nx/enforce-module-boundaries': boundaries(['@rangecast/testing']) } },
  {
    // In AssemblyScript, literals are 64-bit integers where the type says so, and == is the only equality.
    files: ['libs/kernels/assembly/**/*.ts'],
    rules: { 'no-loss-of-precision': 'off', eqeqeq: 'off' },
  },
);
