/** A page that has worker.js and core.wasm as files. */
import { PlaceprintError, shown } from "../errors.js";
import type { Host } from "../host.js";
import { checkSupport } from "../support.js";
import { DatabaseStore } from "../taught/database.js";
import { WorkerLink } from "../worker_link.js";

function fileIn(assets: URL | undefined, name: string): URL {
  if (assets && assets.origin !== location.origin) {
    throw new PlaceprintError(
      "option",
      `assets is on ${assets.origin}, but a worker must be on the page's origin. Copy the files there.`,
    );
  }
  return new URL(name, assets ?? import.meta.url);
}

export const host: Host = {
  check: checkSupport,
  locate(address) {
    try {
      return new URL(address, location.href);
    } catch {
      throw new PlaceprintError("option", `An address is malformed: ${shown(address)}.`);
    }
  },
  fetch: (address) => fetch(address),
  core: (assets) => fileIn(assets, "core.wasm"),
  stock: (assets) => fileIn(assets, "stock.places"),
  connect: (assets) => new WorkerLink(fileIn(assets, "worker.js")),
  store: (name, model) =>
    new DatabaseStore(name ?? (model?.protocol.startsWith("http") ? model.pathname : "default")),
  passesOver: true,
};
