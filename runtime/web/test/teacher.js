// Teaches or forgets as the lines on standard input say, and prints each name once that is done.
// With PAUSE_AT, it stops itself before that call of those that touch a file, as Ctrl-Z might.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { createInterface } from "node:readline";

import { Recognizer } from "../../../build/npm/node.js";

const recognizer = await Recognizer.load(process.argv[2]);
const speck = { data: new Uint8Array(4), width: 2, height: 2 };

let calls = 0;
function pausing(owner, names) {
  for (const name of names) {
    const real = owner[name];
    owner[name] = function (...values) {
      if (String(calls++) === process.env.PAUSE_AT) process.kill(process.pid, "SIGSTOP");
      return real.apply(this, values);
    };
  }
}
const handle = await fs.open(process.argv[2]);
pausing(Object.getPrototypeOf(handle), ["write", "truncate", "sync"]);
await handle.close();
pausing(fs, ["open", "rename", "rmdir"]);
syncBuiltinESMExports();

for await (const line of createInterface(process.stdin)) {
  const [verb, name] = line.split(" ");
  await (verb === "teach" ? recognizer.teach(name, speck) : recognizer.forget(name));
  console.log(line);
}
