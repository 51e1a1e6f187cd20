export const shellJobs = {};
