// Builds the web files into the exporter's package, from where `placeprint site` copies them,
// and the npm package into build/npm.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { build } from "esbuild";

import { buildCore } from "./build-core.js";
import { buildGuide } from "./build-guide.js";
import { buildPackage } from "./build-package.js";

process.chdir(import.meta.dirname);
const out = "../../export/placeprint_export/web";
fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(out, { recursive: true });
fs.copyFileSync("../../THIRD-PARTY-NOTICES.txt", `${out}/THIRD-PARTY-NOTICES.txt`);
const run = (program, ...parts) => execFileSync(program, parts.flat(), { stdio: "inherit" });

const modules = "../../build/wasm";
buildCore(modules);
fs.copyFileSync(`${modules}/guide.wasm`, `${out}/core.wasm`);

const options = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  target: "es2020",
  outdir: out,
  logLevel: "warning",
};
await build({
  ...options,
  format: "esm",
  entryPoints: { placeprint: "src/index.ts", worker: "src/worker.ts" },
});
await buildGuide(options);
run(
  process.execPath,
  "node_modules/typescript/bin/tsc src/index.ts src/map.ts --declaration --emitDeclarationOnly".split(
    " ",
  ),
  "--strict --skipLibCheck --target es2022 --moduleResolution bundler --module esnext".split(" "),
  ["--rootDir", "src", "--outDir", `${out}/types`],
);
fs.writeFileSync(
  `${out}/placeprint.d.ts`,
  '/// <reference lib="dom" />\nexport * from "./types/index.js";\n',
);
await buildPackage(options, "../../build/npm", modules);
