// Builds the visitor guide's pages. build.js calls this with its esbuild options.
import fs from "node:fs";

import { build } from "esbuild";

export async function buildGuide(options) {
  // Classic scripts: unlike modules, they also run from a file, and can then say what is wrong.
  await build({
    ...options,
    format: "iife",
    define: { "import.meta.url": "location.href" },
    entryPoints: ["page/page.ts", "page/service-worker.ts", "page/page.css"],
  });
  fs.copyFileSync("page/index.html", `${options.outdir}/index.html`);
}
