export const repositoryJobs = {};
