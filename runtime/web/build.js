// Builds the web files into the exporter's package, from where `placeprint site` copies them.
// PYTHON names an interpreter that has the `ziglang` package, whose clang compiles the core.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

import { buildGuide } from "./build-guide.js";

process.chdir(import.meta.dirname);
const out = "../../export/placeprint_export/web";
fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(out, { recursive: true });
fs.copyFileSync("../../THIRD-PARTY-NOTICES.txt", `${out}/THIRD-PARTY-NOTICES.txt`);
const run = (program, ...parts) => execFileSync(program, parts.flat(), { stdio: "inherit" });

const sources = fs.readdirSync("../core").filter((name) => name.endsWith(".cpp"));
run(
  process.env.PYTHON ?? "python3",
  "-m ziglang c++ -target wasm32-wasi -msimd128 -mexec-model=reactor -std=c++17 -O3 -s".split(" "),
  "-fno-exceptions -ffp-contract=off -Wall -Wextra -Werror -Wno-nullability-completeness".split(
    " ",
  ),
  ["-mllvm", "-unroll-threshold=3000"], // unrolls the filters' taps, which browsers will not do
  [...sources, "targets/wasm.cpp", "bindings/wasm.cpp"].map((name) => path.join("../core", name)),
  ["-I../core", "-o", `${out}/core.wasm`],
);

// Compressed here, since many static hosts send WebAssembly as it is. The name hides that from
// those that would unpack a ".gz" on the way. The plain build is the one that runs on iOS.
const onnxruntime = fs.readFileSync(
  "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm",
);
fs.writeFileSync(`${out}/onnxruntime.bin`, gzipSync(onnxruntime, { level: 9 }));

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
  "node_modules/typescript/bin/tsc src/index.ts --declaration --emitDeclarationOnly".split(" "),
  "--strict --skipLibCheck --target es2022 --moduleResolution bundler --module esnext".split(" "),
  ["--outDir", `${out}/types`],
);
fs.writeFileSync(`${out}/placeprint.d.ts`, 'export * from "./types/index.js";\n');
