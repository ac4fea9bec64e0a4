// Lays out the npm package, from the library's built files. `make dist` packs it.
import fs from "node:fs";

import { build } from "esbuild";

const FILES = ["placeprint.js", "worker.js", "placeprint.d.ts", "types"];

export async function buildPackage(options, folder, modules) {
  const built = (name) => `${options.outdir}/${name}`;
  fs.rmSync(folder, { recursive: true, force: true });
  for (const name of [...FILES, "THIRD-PARTY-NOTICES.txt"])
    fs.cpSync(built(name), `${folder}/${name}`, { recursive: true });
  fs.copyFileSync(`${modules}/core.wasm`, `${folder}/core.wasm`);
  fs.copyFileSync("../../docs/javascript.md", `${folder}/README.md`);

  for (const host of ["bundle", "node"]) {
    await build({
      ...options,
      format: "esm",
      outdir: folder,
      entryPoints: { [host]: "src/index.ts" },
      conditions: [`placeprint-${host}`],
      external: ["node:*"],
      define: {
        CORE_BASE64: JSON.stringify(fs.readFileSync(`${modules}/core.wasm`, "base64")),
        WORKER_SCRIPT: JSON.stringify(fs.readFileSync(built("worker.js"), "utf8")),
        "import.meta.url": '""', // never used here, and not every bundler's format has it
      },
    });
  }

  const project = fs.readFileSync("../../pyproject.toml", "utf8");
  const stated = (key) => project.match(new RegExp(`^${key} = "(.*)"`, "m"))[1];
  const manifest = {
    name: stated("name"),
    version: stated("version"),
    description: stated("description"),
    type: "module",
    types: "./placeprint.d.ts",
    exports: {
      ".": { types: "./placeprint.d.ts", node: "./node.js", default: "./bundle.js" },
      "./*": "./*",
    },
    sideEffects: ["./worker.js"],
    engines: { node: ">=20" },
  };
  fs.writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
}
