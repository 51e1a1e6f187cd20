/**
 * What a run means: which kernel it recommends, and what may be said of its figures. The app, the
 * command line, reports and exports all use these functions. They are pure, so the renderer imports them too.
 */
export * from './figures.ts';
export * from './points.ts';
export * from './recommend.ts';
export * from './stages.ts';
export * from './summary.ts';
export * from './words.ts';
