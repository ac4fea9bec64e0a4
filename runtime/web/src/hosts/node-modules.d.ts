/** The little of Node that node.ts uses. Its whole types would hide mistakes in the page's code. */
declare module "node:fs/promises" {
  export function readFile(file: URL): Promise<Uint8Array<ArrayBuffer>>;
}
declare module "node:url" {
  export function pathToFileURL(path: string): URL;
}
