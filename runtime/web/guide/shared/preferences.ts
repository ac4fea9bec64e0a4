/** What the phone remembers. Several guides can share one origin. */

/** Between visits, or for as long as this tab lives, reloads included. */
type Span = "localStorage" | "sessionStorage";

const keyOf = (name: string) => `placeprint ${name} ${new URL(".", location.href).pathname}`;
/** For browsers whose settings forbid storage. */
const forThisVisit = new Map<string, string>();

export function recall(name: string, span: Span = "localStorage"): string | undefined {
  try {
    return forThisVisit.get(name) ?? self[span].getItem(keyOf(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: string, span: Span = "localStorage"): void {
  try {
    self[span].setItem(keyOf(name), value);
    forThisVisit.delete(name);
  } catch {
    forThisVisit.set(name, value);
  }
}

export function recallInTab<Value>(name: string): Value | undefined {
  const text = recall(name, "sessionStorage");
  return text === undefined ? undefined : (JSON.parse(text) as Value);
}

export function rememberInTab(name: string, value: number | object): void {
  remember(name, JSON.stringify(value), "sessionStorage");
}
