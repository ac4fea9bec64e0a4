/** What differs between a page, a bundle and Node. package.json's "#host" picks one of hosts/. */
import type { Call, Engine } from "./engine.js";
import type { Store } from "./taught/store.js";

export interface Host {
  /** Throws if the library cannot run here. */
  check(): void;
  locate(address: string): URL;
  fetch(address: URL): Promise<Response>;
  /** core.wasm, or its address. */
  core(assets?: URL): URL | ArrayBuffer;
  /** The address of stock.places. */
  stock(assets?: URL): URL;
  connect(assets?: URL): Link;
  /** For taught places, by the name that the caller gave or else by the model's address. */
  store(name: string | undefined, model: URL | undefined): Store | undefined;
  /** Whether frames can come faster than the engine takes them, so that some are passed over. */
  passesOver: boolean;
}

/** The way to an engine. Calls are answered in order, and fail with a PlaceprintError. */
export interface Link {
  /** The buffers and bitmaps among `values` are handed over. Typed arrays stay the caller's. */
  call<Name extends Call>(
    name: Name,
    ...values: Parameters<Engine[Name]>
  ): Promise<Awaited<ReturnType<Engine[Name]>>>;
  close(): void;
}
