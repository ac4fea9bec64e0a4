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

  const module = { ...options, format: "esm", outdir: folder, external: ["node:*"] };
  for (const host of ["bundle", "node"]) {
    await build({
      ...module,
      entryPoints: { [host]: "src/index.ts" },
      conditions: [`placeprint-${host}`],
      define: {
        CORE_BASE64: JSON.stringify(fs.readFileSync(`${modules}/core.wasm`, "base64")),
        WORKER_SCRIPT: JSON.stringify(fs.readFileSync(built("worker.js"), "utf8")),
        // Never used in a bundle, and not every bundler's format has it.
        ...(host === "bundle" && { "import.meta.url": '""' }),
      },
    });
  }

  fs.copyFileSync("../placeprint/stock.places", `${folder}/stock.places`);
  fs.writeFileSync(
    `${folder}/map.d.ts`,
    fs.readFileSync(built("placeprint.d.ts"), "utf8").replace("index", "map"),
  );
  await build({ ...module, entryPoints: { map: "src/map.ts" } });
  await build({
    ...module,
    entryPoints: { "map-node": "src/map.ts" },
    conditions: ["placeprint-node"],
    define: { CORE_BASE64: '""' },
  });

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
      "./map": { types: "./map.d.ts", node: "./map-node.js", default: "./map.js" },
      "./*": "./*",
    },
    sideEffects: ["./worker.js"],
    engines: { node: ">=20" },
  };
  fs.writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
}
