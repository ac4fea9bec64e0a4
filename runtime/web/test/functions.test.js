// The pure functions that repeat Python's, on the reference cases in the file that CASES names.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { build } from "esbuild";

const contents = ["plan", "decision", "steady"]
  .map((name) => `export * from "../src/${name}.ts";`)
  .join("");
const { outputFiles } = await build({
  stdin: { contents, resolveDir: import.meta.dirname },
  bundle: true,
  format: "esm",
  write: false,
});
const own = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const cases = JSON.parse(fs.readFileSync(process.env.CASES));

for (const name of ["planFrame", "planSecondPass", "decide"]) {
  test(name, () => {
    assert.ok(cases[name].length > 100);
    for (const [given, expected] of cases[name]) assert.deepEqual(own[name](...given), expected);
  });
}

test("Steadier", () => {
  const steadier = new own.Steadier(4);
  cases.steadier.forEach(([place, changed, steady], second) => {
    assert.deepEqual([steadier.update({ place }, second), steadier.place], [changed, steady]);
  });
});
