/** The worker: one engine, which answers one request at a time. */
import { Engine } from "./engine.js";
import { engineFailure } from "./errors.js";
import type { Pixels } from "./pixels.js";
import type { Reply, Request } from "./worker_link.js";

const engine = new Engine();
let turn = Promise.resolve();

async function answer({ name, values }: Request): Promise<Reply> {
  try {
    return { value: await engine.perform(name, values) };
  } catch (error) {
    const { fault, message } = engineFailure(error);
    return { fault, message };
  }
}

onmessage = ({ data }: MessageEvent<Request>) => {
  turn = turn.then(async () => {
    const spare = (data.values[0] as Partial<Pixels> | undefined)?.data?.buffer as
      ArrayBuffer | undefined;
    postMessage({ ...(await answer(data)), spare }, { transfer: spare ? [spare] : [] });
  });
};
