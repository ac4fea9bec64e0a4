// Stands between the guide and the library, to count frames and to change results.
import path from "node:path";

import { build } from "esbuild";

const WEB = path.join(import.meta.dirname, "../..");
const PROBE = `
  import { Recognizer } from "./src/index.ts";
  export * from "./src/index.ts";
  const { watch } = Recognizer.prototype;
  window.looks = [];
  Recognizer.prototype.watch = async function (frame, options) {
    const { width, height } = frame;
    const seen = await watch.call(this, frame, options);
    window.looks.push({ place: seen.result.place, width, height, at: performance.now() });
    return { ...seen, result: { ...seen.result, ...window.extra } };
  };`;

/** As `before` of a visit. The page gets `looks`, and each result takes on what is in `extra`. */
export async function probed({ hosted }) {
  const probe = (builder) => {
    builder.onResolve({ filter: /\/src\/index\.js$/ }, () => ({
      path: "probe",
      namespace: "probe",
    }));
    builder.onLoad({ filter: /./, namespace: "probe" }, () => ({
      contents: PROBE,
      resolveDir: WEB,
    }));
  };
  await build({
    entryPoints: [path.join(WEB, "guide/visitor/main.ts")],
    outfile: hosted.file("guide.js"),
    bundle: true,
    define: { "import.meta.url": "location.href" },
    plugins: [{ name: "probe", setup: probe }],
  });
}
