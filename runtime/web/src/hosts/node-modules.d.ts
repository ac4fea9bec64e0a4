/** The little of Node that the library uses. Its whole types would hide mistakes in the page's code. */
declare module "node:fs/promises" {
  export function readFile(file: URL | string): Promise<Uint8Array<ArrayBuffer>>;
  export function mkdir(path: string, options?: { recursive: boolean }): Promise<unknown>;
  export function realpath(path: string): Promise<string>;
  export function rename(from: string, to: string): Promise<void>;
  export function chmod(path: string, mode: number): Promise<void>;
  export function chown(path: string, user: number, group: number): Promise<void>;
  export function lstat(path: string): Promise<{ isSymbolicLink(): boolean }>;
  export function readdir(path: string): Promise<string[]>;
  export function rmdir(path: string): Promise<void>;
  export function rm(path: string, options: { recursive?: boolean; force: boolean }): Promise<void>;
  export function stat(
    path: string,
  ): Promise<Record<"ino" | "size" | "mtimeMs" | "mode" | "uid" | "gid", number>>;
  export function open(path: string, flags: string): Promise<FileHandle>;
  export interface FileHandle {
    read(data: Uint8Array, to: number, count: number, at: number): Promise<unknown>;
    write(
      data: Uint8Array,
      from: number,
      count: number,
      at: number,
    ): Promise<{ bytesWritten: number }>;
    truncate(size: number): Promise<void>;
    sync(): Promise<void>;
    close(): Promise<void>;
  }
}
declare module "node:os" {
  export function platform(): string;
}
declare module "node:path" {
  export function dirname(path: string): string;
}
declare module "node:url" {
  export function fileURLToPath(address: URL): string;
  export function pathToFileURL(path: string): URL;
}
