/**
 * Taking turns to write one file, among processes that may be paused or killed at any moment.
 * docs/format.md gives the protocol, which Python's `turns.py` follows too.
 */
import {
  chmod,
  chown,
  mkdir,
  open,
  readdir,
  readFile,
  rename,
  rm,
  rmdir,
  stat,
} from "node:fs/promises";
import type { FileHandle } from "node:fs/promises";
import { platform } from "node:os";
import { dirname } from "node:path";

/** A turn is taken away after this time, plus the time to copy the file to a slow card. */
const PATIENCE_MS = 3000;
const BYTES_A_MS = 2000;
const POLL_MS = 10;

const hasCode = (error: unknown, ...codes: string[]) =>
  codes.includes((error as { code: string }).code);
const ignore = () => {};

export function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}

/** Writes all of the bytes at a position, and waits until they are on the disk. */
export async function writeAt(file: FileHandle, data: Uint8Array, at: number): Promise<void> {
  for (let done = 0; done < data.length;)
    done += (await file.write(data, done, data.length - done, at + done)).bytesWritten;
  await file.sync();
}

/** In mode and owner, as far as the other is there, the drive has modes, and this user may. */
async function makeLike(path: string, other: string): Promise<void> {
  await stat(other)
    .then(({ mode, uid, gid }) => chmod(path, mode & 0o2777).then(() => chown(path, uid, gid)))
    .catch(ignore);
}

/** The right to change a file. Whatever is done with it counts only if it is still `held`. */
export class Turn {
  private readonly token = Math.random().toString(36).slice(2) + Date.now().toString(36);
  private readonly folder: string;
  private readonly own: string;

  private constructor(private readonly path: string) {
    this.folder = `${path}.writer`;
    this.own = `${this.folder}/${this.token}`;
  }

  static async wait(path: string): Promise<Turn> {
    const turn = new Turn(path);
    await mkdir(dirname(path), { recursive: true });
    for (let watched: string | undefined, since = 0; ;) {
      const [holder] = (await readdir(turn.folder).catch(unlessMissing)) ?? [];
      if (!holder && (await turn.take())) return turn;
      const patience =
        PATIENCE_MS + ((await stat(path).catch(unlessMissing))?.size ?? 0) / BYTES_A_MS;
      if (holder !== watched) [watched, since] = [holder, performance.now()];
      else if (holder && performance.now() - since > patience && (await turn.takeFrom(holder)))
        return turn;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async held(): Promise<boolean> {
    return (await stat(this.own).catch(unlessMissing)) !== undefined;
  }

  /** With a new file of the same mode and owner. It fails if the turn has been taken away. */
  async replace(...parts: Uint8Array[]): Promise<void> {
    const fresh = `${this.own}/new`;
    await rm(fresh, { force: true });
    const file = await open(fresh, "wx");
    try {
      await makeLike(fresh, this.path);
      let at = 0;
      for (const part of parts) await writeAt(file, part, (at += part.length) - part.length);
    } finally {
      await file.close();
    }
    await rename(fresh, this.path);
    // So that the new name, too, outlasts a power cut. Windows and some drives cannot do it.
    const folder = await open(dirname(this.path), "r").catch(ignore);
    await folder?.sync().catch(ignore);
    await folder?.close();
  }

  async end(): Promise<void> {
    await rm(`${this.own}/new`, { force: true });
    // Unless it was taken away, or the next writer is there already.
    for (const folder of [this.own, this.folder]) await rmdir(folder).catch(ignore);
  }

  /** A folder can be renamed only to a name that is free, or that of an empty folder. */
  private async take(): Promise<boolean> {
    const ready = `${dirname(this.path)}/.${this.token}.partial`;
    await mkdir(`${ready}/${this.token}`, { recursive: true });
    // Whoever may write here may take the turn.
    for (const made of [ready, `${ready}/${this.token}`]) await makeLike(made, dirname(this.path));
    await rmdir(this.folder).catch(ignore); // Windows does not rename onto an empty folder
    try {
      await rename(ready, this.folder);
      return true;
    } catch (error) {
      await rm(ready, { recursive: true, force: true });
      if (hasCode(error, "ENOTEMPTY", "EEXIST", platform() === "win32" ? "EPERM" : ""))
        return false;
      throw error;
    }
  }

  /** The holder may go on writing to the file that it has open, so a copy takes its place. */
  private async takeFrom(holder: string): Promise<boolean> {
    try {
      await rename(`${this.folder}/${holder}`, this.own);
      const bytes = await wholeOf(this.path);
      if (bytes) await this.replace(bytes);
      return true;
    } catch (error) {
      return unlessMissing(error) ?? false; // another was quicker
    }
  }
}

/** Read again if the file grew meanwhile, or its header could speak of bytes that were not read. */
export async function wholeOf(path: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
  for (;;) {
    const bytes = await readFile(path).catch(unlessMissing);
    if (bytes?.length === (await stat(path).catch(unlessMissing))?.size) return bytes;
  }
}
