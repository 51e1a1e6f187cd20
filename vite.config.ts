import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('renderer', import.meta.url)),
  // Relative, because `serve` puts the app under its token.
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    // The content security policy refuses fonts and scripts in data: URLs.
    assetsInlineLimit: 0,
    // The app is read from the local disk, so one bundle starts sooner than many.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
});
