// CASES names a file with what the engine's own steadying did.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Steadier } from "../../../build/npm/node.js";

test("Steadier", () => {
  const cases = JSON.parse(fs.readFileSync(process.env.CASES));
  assert.ok(cases.some(([, changed]) => changed));
  const steadier = new Steadier(2);
  cases.forEach(([place, changed, steady], second) => {
    assert.deepEqual([steadier.update({ place }, second), steadier.place], [changed, steady]);
  });
});
