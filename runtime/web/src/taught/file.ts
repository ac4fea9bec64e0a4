/** Taught places in a file, for Node. */
import { mkdir, open, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";

import { HEADER_BYTES, type Change, type Stamp, type Store } from "./store.js";

/** Node cannot have the system lift a dead process's lock, so one this old is taken to be such. */
const STALE_MS = 30_000;

const hasCode = (error: unknown, code: string) => (error as { code?: string }).code === code;

function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}

export class FileStore implements Store {
  constructor(readonly name: string) {}

  async stamp(): Promise<Stamp> {
    const status = await stat(this.name).catch(unlessMissing);
    return status ? `${status.ino} ${status.size} ${status.mtimeMs}` : "";
  }

  async read(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const bytes = await readFile(this.name).catch(unlessMissing);
    return bytes && new Uint8Array(bytes);
  }

  async write(expected: Stamp, { offset, bytes, header }: Change): Promise<Stamp | undefined> {
    const path = (await realpath(this.name).catch(unlessMissing)) ?? this.name;
    await mkdir(dirname(path), { recursive: true });
    const lock = await locked(`${path}.writing`);
    try {
      if ((await this.stamp()) !== expected) return undefined;
      const whole = offset === HEADER_BYTES;
      const file = await open(whole ? `${lock}/new` : path, whole ? "w" : "r+");
      try {
        await file.truncate(offset);
        // The header goes last: until it is written, the file reads as before.
        for (const [data, at] of [[bytes, offset] as const, [header, 0] as const]) {
          for (let done = 0; done < data.length;)
            done += (await file.write(data, done, data.length - done, at + done)).bytesWritten;
          await file.sync();
        }
      } finally {
        await file.close();
      }
      if (whole) await rename(`${lock}/new`, path);
      return await this.stamp();
    } finally {
      await rm(lock, { recursive: true, force: true });
    }
  }
}

/** Only one process can make a folder. */
async function locked(folder: string): Promise<string> {
  for (;;) {
    try {
      await mkdir(folder);
      return folder;
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
    const status = await stat(folder).catch(unlessMissing);
    if (status && Math.abs(Date.now() - status.mtimeMs) > STALE_MS)
      await rm(folder, { recursive: true, force: true });
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
