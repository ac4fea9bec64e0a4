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

export function buildCore(file, scratch) {
  fs.mkdirSync(scratch, { recursive: true });
  const kernels = `${scratch}/kernels.o`;
  // The threshold unrolls the filters' taps, which browsers will not do.
  clang("-O3 -mllvm -unroll-threshold=3000 -c", `${CORE}/targets/wasm.cpp`, "-o", kernels);
  // -rdynamic exports all that is marked PP_API. The stack has the size of a small thread's.
  clang(
    "-O2 -s -mexec-model=reactor -rdynamic -Wl,-z,stack-size=1048576",
    ...[".", "engine", "model", "pointing", "taught", "video"].flatMap(sourcesIn),
    ...[`${CORE}/targets/dispatch.cpp`, `${CORE}/bindings/wasm.cpp`, kernels, "-o", file],
  );
}
