/** What the phone remembers between visits. Several guides can share one origin. */

const keyOf = (name: string) => `placeprint ${name} ${new URL(".", location.href).pathname}`;
/** For browsers whose settings forbid storage. */
const forThisVisit = new Map<string, string>();

export function recall(name: string): string | undefined {
  try {
    return forThisVisit.get(name) ?? localStorage.getItem(keyOf(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: string): void {
  forThisVisit.set(name, value);
  try {
    localStorage.setItem(keyOf(name), value);
  } catch {
    // It lasts for this visit.
  }
}
