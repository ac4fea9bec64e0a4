// Builds the visitor guide's pages. build.js calls this with its esbuild options.
import fs from "node:fs";

import { build } from "esbuild";

export async function buildGuide(options) {
  // Classic scripts: unlike modules, they also run from a file, where all but the camera works.
  await build({
    ...options,
    format: "iife",
    define: { "import.meta.url": "location.href" },
    entryPoints: [
      { in: "guide/visitor/main.ts", out: "guide" },
      { in: "guide/visitor/guide.css", out: "guide" },
      { in: "guide/check/main.ts", out: "check" },
      { in: "guide/check/check.css", out: "check" },
      { in: "guide/offline/service-worker.ts", out: "service-worker" },
    ],
  });
  const include = (_, part) => fs.readFileSync(`guide/${part}`, "utf8").trim();
  for (const page of ["visitor/index.html", "check/check.html", "qr.html"]) {
    const whole = include("", page).replace(/<!-- include (\S+) -->/g, include);
    fs.writeFileSync(`${options.outdir}/${page.split("/").pop()}`, `${whole}\n`);
  }
}
