// Compiles the core to WebAssembly. PYTHON names an interpreter that has the `ziglang` package.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const CORE = "../core";
const FLAGS = `-target wasm32-wasi -msimd128 -std=c++17 -fno-exceptions -fno-rtti -ffp-contract=off
  -fvisibility=hidden -Wall -Wextra -Werror -Wno-nullability-completeness -g0 -I${CORE}`;
// Folders of the core. A frame spends next to no time in those that are compiled for size.
const FOR_SPEED = "base features verify".split(" ");
const FOR_SIZE = "data format budget decide locate shortlist session enrol taught follow api".split(
  " ",
);
// Files in the other folders that have no long loops.
const ALSO_FOR_SIZE = "corroboration verifier pass rarity fit_measurements"
  .split(" ")
  .map((name) => `${CORE}/verify/${name}.cpp`);

function clang(flags, ...files) {
  const words = `-m ziglang c++ ${FLAGS} ${flags}`.split(/\s+/);
  execFileSync(process.env.PYTHON ?? "python3", [...words, ...files], { stdio: "inherit" });
}

function sourcesIn(folder) {
  const names = fs.readdirSync(`${CORE}/${folder}`).filter((name) => name.endsWith(".cpp"));
  return names.sort().map((name) => `${CORE}/${folder}/${name}`);
}

function link(file, kernels, small) {
  // -rdynamic exports all that is marked PP_API. The stack has the size of a small thread's.
  clang(
    "-O2 -s -mexec-model=reactor -rdynamic -Wl,-z,stack-size=1048576",
    kernels,
    ...small,
    ...FOR_SPEED.flatMap(sourcesIn).filter((source) => !ALSO_FOR_SIZE.includes(source)),
    ...[`${CORE}/targets/dispatch.cpp`, "-o", file],
  );
  return fs.readFileSync(file);
}

/** Steps that make `to`: so many new bytes, and then so many of `from`'s from such a place. */
function difference(from, to) {
  const LEAST = 48;
  const run = (bytes, at) => bytes.toString("latin1", at, at + LEAST);
  const places = new Map();
  for (let at = from.length - LEAST; at >= 0; at--) places.set(run(from, at), at);
  const [steps, fresh] = [[], []];
  for (let at = 0; at < to.length;) {
    const first = at;
    while (at < to.length && !places.has(run(to, at))) fresh.push(to[at++]);
    const source = places.get(run(to, at)) ?? 0;
    let copied = 0;
    while (at + copied < to.length && from[source + copied] === to[at + copied]) copied++;
    steps.push(at - first, copied, source);
    at += copied;
  }
  return { steps, fresh };
}

/** The standard module, with a custom section from which src/core.ts makes the relaxed one. */
function withRelaxedPart(standard, relaxed) {
  const { steps, fresh } = difference(standard, relaxed);
  const numbers = new Uint32Array([...steps, steps.length, fresh.length, relaxed.length]);
  const content = Buffer.concat(
    ["\x07relaxed", fresh, numbers.buffer].map((part) => Buffer.from(part)),
  );
  const size = [0, 7, 14, 21].map((shift) => ((content.length >> shift) & 127) | 128);
  return Buffer.concat([standard, Buffer.from([0, ...size, 0]), content]);
}

/** Writes core.wasm, and guide.wasm, which a visitor downloads: it can neither teach nor map. */
export function buildCore(folder) {
  fs.mkdirSync(folder, { recursive: true });
  let count = 0;
  const compiled = (flags, source) => {
    const object = `${folder}/${count++}.o`;
    clang(`${flags} -c`, source, "-o", object);
    return object;
  };
  const forSize = (source) => compiled("-Oz", source);
  // The linker leaves out all that only these calls would reach.
  const calls = [`${CORE}/api/teaching.cpp`, `${CORE}/api/mapping.cpp`];
  const shared = [...FOR_SIZE.flatMap(sourcesIn), ...ALSO_FOR_SIZE]
    .filter((source) => !calls.includes(source))
    .map(forSize);
  const fields = `${CORE}/bindings/wasm.cpp`;
  // The threshold unrolls the filters' taps, which browsers will not do.
  const kernels = ["", " -mrelaxed-simd"].map((flags) =>
    compiled(
      `-O3 -mllvm -unroll-threshold=600 -mllvm -disable-lsr${flags}`,
      `${CORE}/targets/wasm.cpp`,
    ),
  );
  for (const [name, own] of [
    ["guide", [forSize(fields)]],
    [
      "core",
      [compiled("-Oz -DPP_WITH_MAPS", fields), ...[...calls, ...sourcesIn("map")].map(forSize)],
    ],
  ]) {
    // The package's are linked last, and stay for the test of its loader.
    const forms = ["standard", "relaxed"].map((form, i) =>
      link(`${folder}/${form}.wasm`, kernels[i], [...shared, ...own]),
    );
    fs.writeFileSync(`${folder}/${name}.wasm`, withRelaxedPart(...forms));
  }
}
