/** What Tune, Benchmark and Runs share, so that they name, draw and word a run alike. */
export * from '../../engine/runs/meaning/index.ts';
export * from './claim.tsx';
export * from './facts.ts';
export * from './failure.tsx';
export * from './headline.tsx';
export * from './names.ts';
export * from './rename.tsx';
export * from './rivals.tsx';
