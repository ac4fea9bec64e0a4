/** A page whose script carries the worker and the core, since each bundler treats files its own way. */
import { PlaceprintError } from "../errors.js";
import type { Host } from "../host.js";
import { WorkerLink } from "../worker_link.js";
import { embeddedCore } from "./embedded.js";
import { host as page } from "./page.js";

/** The text of worker.js, filled in by the build. */
declare const WORKER_SCRIPT: string;

let script: string | undefined;

export const host: Host = {
  ...page,
  core: (assets) => (assets ? page.core(assets) : embeddedCore()),
  stock(assets) {
    if (assets) return page.stock(assets);
    const message = "There is no model. Publish the package's stock.places, and give its address.";
    throw new PlaceprintError("model", message);
  },
  connect(assets) {
    if (assets) return page.connect(assets);
    script ??= URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
    return new WorkerLink(new URL(script));
  },
};
