// Compiles the core to WebAssembly. PYTHON names an interpreter that has the `ziglang` package.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const CORE = "../core";
const FLAGS = `-target wasm32-wasi -msimd128 -std=c++17 -fno-exceptions -fno-rtti -ffp-contract=off
  -fvisibility=hidden -Wall -Wextra -Werror -Wno-nullability-completeness -g0 -I${CORE}`;

function clang(flags, ...files) {
  const words = `-m ziglang c++ ${FLAGS} ${flags}`.split(/\s+/);
  execFileSync(process.env.PYTHON ?? "python3", [...words, ...files], { stdio: "inherit" });
}

function sourcesIn(folder) {
  const names = fs.readdirSync(`${CORE}/${folder}`).filter((name) => name.endsWith(".cpp"));
  return names.sort().map((name) => `${CORE}/${folder}/${name}`);
}

/** The kernels come first, so that the two builds differ in one short run of bytes. */
function link(scratch, name, flags) {
  const [kernels, file] = [`${scratch}/${name}.o`, `${scratch}/${name}.wasm`];
  // The threshold unrolls the filters' taps, which browsers will not do.
  clang(`-O3 -mllvm -unroll-threshold=3000 -c${flags}`, `${CORE}/targets/wasm.cpp`, "-o", kernels);
  // -rdynamic exports all that is marked PP_API. The stack has the size of a small thread's.
  clang(
    "-O2 -s -mexec-model=reactor -rdynamic -Wl,-z,stack-size=1048576",
    kernels,
    ...[".", "engine", "model", "pointing", "taught", "video"].flatMap(sourcesIn),
    ...[`${CORE}/targets/dispatch.cpp`, `${CORE}/bindings/wasm.cpp`, "-o", file],
  );
  return fs.readFileSync(file);
}

/** The standard module, and in a custom section the part that differs in the relaxed one. */
function withRelaxedPart(standard, relaxed) {
  let [head, tail] = [0, 0];
  while (standard[head] === relaxed[head]) head++;
  while (standard.at(-1 - tail) === relaxed.at(-1 - tail)) tail++;
  const part = relaxed.subarray(head, relaxed.length - tail);
  if (part.length > standard.length / 3)
    throw new Error("The two builds of the kernels hold different functions. Inline the odd one.");
  // src/core.ts reads these: where the standard part starts and ends, and two sizes.
  const ends = new Uint32Array([head, standard.length - tail, standard.length, part.length]);
  const content = Buffer.concat([Buffer.from("\x07relaxed"), part, Buffer.from(ends.buffer)]);
  const size = [0, 7, 14, 21].map((shift) => ((content.length >> shift) & 127) | 128);
  return Buffer.concat([standard, Buffer.from([0, ...size, 0]), content]);
}

export function buildCore(file, scratch) {
  fs.mkdirSync(scratch, { recursive: true });
  const standard = link(scratch, "standard", "");
  fs.writeFileSync(file, withRelaxedPart(standard, link(scratch, "relaxed", " -mrelaxed-simd")));
}
