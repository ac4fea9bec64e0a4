// CASES names a file with what the engine's own steadying did.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Recognizer, Steadier } from "../../../build/npm/node.js";

test("Steadier", () => {
  const cases = JSON.parse(fs.readFileSync(process.env.CASES));
  assert.ok(cases.some(([, changed]) => changed));
  const steadier = new Steadier(2);
  cases.forEach(([place, changed, steady], second) => {
    assert.deepEqual([steadier.update({ place }, second), steadier.place], [changed, steady]);
  });
});

test("the engine is standard WebAssembly, from which the loader makes the relaxed build", async (t) => {
  const built = (name) => fs.readFileSync(new URL(`../../../build/${name}.wasm`, import.meta.url));
  const [standard, shipped] = [built("wasm/standard"), built("npm/core")];
  assert.ok(WebAssembly.validate(shipped) && shipped.subarray(0, standard.length).equals(standard));
  const validate = t.mock.method(WebAssembly, "validate", () => false);
  await assert.rejects(Recognizer.load(new Uint8Array(100), { taught: false }), { fault: "model" });
  assert.ok(built("wasm/relaxed").equals(validate.mock.calls[0].arguments[0]));
});
