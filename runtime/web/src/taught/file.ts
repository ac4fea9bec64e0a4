/** Taught places in a file, for Node. */
import { lstat, open, realpath, rm, stat } from "node:fs/promises";

import { HEADER_BYTES, type Change, type Stamp, type Store } from "./store.js";
import { Turn, unlessMissing, wholeOf, writeAt } from "./turn.js";

const same = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** It holds the size and the checksum, so a copy of the file has the same. */
const headerOf = (stamp: Stamp) => stamp.split(" ")[0];

export class FileStore implements Store {
  private turn?: Turn;

  constructor(readonly name: string) {}

  async stamp(): Promise<Stamp> {
    const file = await open(this.name, "r").catch(unlessMissing);
    if (!file) {
      // A link may lead to a drive that is away just now.
      if ((await lstat(this.name).catch(unlessMissing))?.isSymbolicLink())
        throw new Error("it is a link that leads nowhere");
      return "";
    }
    try {
      const [{ ino, size, mtimeMs }, header] = [
        await stat(this.name),
        new Uint8Array(HEADER_BYTES),
      ];
      await file.read(header, 0, HEADER_BYTES, 0);
      return `${header.join()} ${ino} ${size} ${mtimeMs}`;
    } finally {
      await file.close();
    }
  }

  async read(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const bytes = await wholeOf(this.name);
    return bytes && new Uint8Array(bytes);
  }

  async write(expected: Stamp, change: Change): Promise<Stamp | undefined> {
    const path = (await realpath(this.name).catch(unlessMissing)) ?? this.name;
    let interrupted = false; // a lesson was written in a turn that was then taken away
    for (;;) {
      if (!(await this.turn?.held())) this.turn = await Turn.wait(path);
      const turn = this.turn!;
      let stamp: Stamp | undefined;
      try {
        if (interrupted && (await this.holds(change, expected))) return UNKNOWN;
        if (headerOf(await this.stamp()) !== headerOf(expected)) return undefined;
        if (change.offset === HEADER_BYTES) {
          await turn.replace(change.header, change.bytes);
          await rm(`${path}.cache`, { force: true }); // Python's, which holds what was forgotten
          stamp = await this.stamp();
          return (await turn.held()) ? stamp : UNKNOWN;
        }
        interrupted = await append(path, change, turn);
        stamp = await this.stamp();
        if (await turn.held()) return stamp;
      } catch (error) {
        if (await turn.held()) throw error;
      }
    }
  }

  async endTurn(): Promise<void> {
    await this.turn?.end();
    this.turn = undefined;
  }

  private async holds({ offset, bytes }: Change, earlier: Stamp): Promise<boolean> {
    const file = (await wholeOf(this.name)) ?? new Uint8Array();
    return (
      file.subarray(0, HEADER_BYTES).join() !== headerOf(earlier) &&
      same(file.subarray(offset, offset + bytes.length), bytes)
    );
  }
}

/** The change was saved, but others may have followed. It matches no file, which forces a reload. */
const UNKNOWN = "unknown";

/** The header goes last: until it is written, the file reads as before. */
async function append(path: string, { offset, bytes, header }: Change, turn: Turn) {
  const file = await open(path, "r+");
  try {
    // Only now is it sure that this is not the file of a later turn.
    if (!(await turn.held())) return false;
    await file.truncate(offset);
    await writeAt(file, bytes, offset);
    await writeAt(file, header, 0);
    return true;
  } finally {
    await file.close();
  }
}
