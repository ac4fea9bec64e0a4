/** Taught places in a file, for Node. */
import { open, realpath, stat } from "node:fs/promises";

import { HEADER_BYTES, type Change, type Stamp, type Store } from "./store.js";
import { Turn, unlessMissing, wholeOf, writeAt } from "./turn.js";

const same = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

export class FileStore implements Store {
  private turn?: Turn;

  constructor(readonly name: string) {}

  async stamp(): Promise<Stamp> {
    const status = await stat(this.name).catch(unlessMissing);
    return status ? `${status.ino} ${status.size} ${status.mtimeMs}` : "";
  }

  async read(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const bytes = await wholeOf(this.name);
    return bytes && new Uint8Array(bytes);
  }

  async write(expected: Stamp, change: Change): Promise<Stamp | undefined> {
    const path = (await realpath(this.name).catch(unlessMissing)) ?? this.name;
    // The header that a lesson was written after, in a turn that was then taken away.
    let interrupted: Uint8Array | undefined;
    for (;;) {
      if (!(await this.turn?.held())) this.turn = await Turn.wait(path);
      const turn = this.turn!;
      let stamp: Stamp | undefined;
      try {
        if (interrupted && (await this.holds(change, interrupted))) return UNKNOWN;
        if ((await this.stamp()) !== expected) return undefined;
        if (change.offset === HEADER_BYTES) {
          await turn.replace(change.header, change.bytes);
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

  private async holds({ offset, bytes }: Change, earlierHeader: Uint8Array): Promise<boolean> {
    const file = (await wholeOf(this.name)) ?? new Uint8Array();
    return (
      !same(file.subarray(0, HEADER_BYTES), earlierHeader) &&
      same(file.subarray(offset, offset + bytes.length), bytes)
    );
  }
}

/** Of a file that has the change, and perhaps later ones. It is no file's stamp. */
const UNKNOWN = "unknown";

/** The header goes last: until it is written, the file reads as before. Gives the earlier one. */
async function append(path: string, { offset, bytes, header }: Change, turn: Turn) {
  const file = await open(path, "r+");
  try {
    // Only now is it sure that this is not the file of a later turn.
    if (!(await turn.held())) return undefined;
    const earlier = new Uint8Array(HEADER_BYTES);
    await file.read(earlier, 0, HEADER_BYTES, 0);
    await file.truncate(offset);
    await writeAt(file, bytes, offset);
    await writeAt(file, header, 0);
    return earlier;
  } finally {
    await file.close();
  }
}
