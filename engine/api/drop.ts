/** The size limit and the folder's name for the copies of dropped files that the page uploads under `serve`. */
export const MOST_COPY_BYTES = 256 * 2 ** 20;
export const COPY_FOLDER_PREFIX = 'sha1scope-drop-';
