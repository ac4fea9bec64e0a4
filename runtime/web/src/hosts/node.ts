/** Node: the engine runs on the caller's thread, so nothing keeps the process alive. */
import { readFile } from "node:fs/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Engine } from "../engine.js";
import { engineFailure, PlaceprintError } from "../errors.js";
import type { Host, Link } from "../host.js";
import { FileStore } from "../taught/file.js";
import { embeddedCore } from "./embedded.js";

function connect(): Link {
  let engine: Engine | undefined = new Engine();
  return {
    async call(name, ...values) {
      try {
        return (await engine!.perform(name, values)) as never;
      } catch (error) {
        throw engineFailure(error);
      }
    },
    close: () => (engine = undefined),
  };
}

async function fetchOrRead(address: URL): Promise<Response> {
  if (address.protocol !== "file:") return fetch(address);
  try {
    const bytes = await readFile(address);
    return new Response(bytes, { headers: { "Content-Length": String(bytes.length) } });
  } catch (cause) {
    const message = `${address.href} cannot be read (${(cause as Error).message}). Check the path.`;
    throw new PlaceprintError("download", message, { cause });
  }
}

export const host: Host = {
  check() {},
  locate: (address) =>
    /^(https?|file|data|blob):/i.test(address) && URL.canParse(address)
      ? new URL(address)
      : pathToFileURL(address),
  fetch: fetchOrRead,
  core: (assets) => (assets ? new URL("core.wasm", assets) : embeddedCore()),
  stock: (assets) => new URL("stock.places", assets ?? import.meta.url),
  connect,
  store(name, model) {
    if (name !== undefined) return new FileStore(fileURLToPath(pathToFileURL(name)));
    return model?.protocol === "file:" ? new FileStore(`${fileURLToPath(model)}.own`) : undefined;
  },
  passesOver: false,
};
