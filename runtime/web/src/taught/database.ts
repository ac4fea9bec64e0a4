/** Taught places in IndexedDB: each piece of the file under its name and offset. */
import type { Change, Stamp, Store } from "./store.js";

const DATABASE = "placeprint-taught";
const PIECES = "pieces";

export class DatabaseStore implements Store {
  readonly name: string;

  constructor(private readonly key: string) {
    this.name = `"${key}" in IndexedDB's ${DATABASE}`;
  }

  async stamp(): Promise<Stamp> {
    return stampOf(await this.transact("readonly", (pieces) => pieces.get([this.key, 0])));
  }

  async read(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const pieces = await this.transact(
      "readonly",
      (all) => all.getAll(this.from(0)) as IDBRequest<Uint8Array<ArrayBuffer>[]>,
    );
    return pieces.length ? new Uint8Array(await new Blob(pieces).arrayBuffer()) : undefined;
  }

  async write(expected: Stamp, { offset, bytes, header }: Change): Promise<Stamp | undefined> {
    const before = await this.transact("readwrite", (pieces) => {
      const request = pieces.get([this.key, 0]) as IDBRequest<unknown>;
      request.onsuccess = () => {
        if (stampOf(request.result) !== expected) return;
        pieces.delete(this.from(offset));
        pieces.put(bytes, [this.key, offset]);
        pieces.put(header, [this.key, 0]);
      };
      return request;
    });
    return stampOf(before) === expected ? stampOf(header) : undefined;
  }

  private from(offset: number): IDBKeyRange {
    return IDBKeyRange.bound([this.key, offset], [this.key, Infinity]);
  }

  /** The request's result, once the whole transaction is on the disk. */
  private transact<T>(
    mode: IDBTransactionMode,
    work: (pieces: IDBObjectStore) => IDBRequest<T>,
  ): Promise<T> {
    return new Promise<IDBDatabase>((resolve, reject) => {
      const opening = indexedDB.open(DATABASE, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(PIECES);
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error ?? new Error("it did not open"));
    }).then((database) =>
      new Promise<T>((resolve, reject) => {
        const transaction = database.transaction(PIECES, mode, { durability: "strict" });
        const request = work(transaction.objectStore(PIECES));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error ?? new Error("it was aborted"));
      }).finally(() => database.close()),
    );
  }
}

const stampOf = (header: unknown): Stamp => (header instanceof Uint8Array ? header.join() : "");
