export const labJobs = {};
