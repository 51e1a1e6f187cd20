/** Under `serve`, the page sends a copy of each dropped file. The server and the page both know this. */
export const MOST_COPY_BYTES = 256 * 2 ** 20;
export const COPY_FOLDER_PREFIX = 'sha1scope-drop-';
