export const measureJobs = {};
