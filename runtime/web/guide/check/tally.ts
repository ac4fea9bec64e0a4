/** The counts of all places. They outlast a reload, and every tab adds to the same ones. */
import type { Result } from "../../src/index.js";
import { recall, remember } from "../shared/preferences.js";
import { count, noCounts, type Counts } from "./counts.js";

/** A tab that still has the last model must not erase what was found with the new one. */
const KEPT_MODELS = 2;

export type Findings = Map<string, Counts>;
type Kept = [model: string, findings: [string, Counts][]][];

const kept = () => JSON.parse(recall("findings") ?? "[]") as Kept;

export class Tally {
  private passed: Result[] = [];

  constructor(private readonly model: string) {}

  read(): Findings {
    return new Map(kept().find(([model]) => model === this.model)?.[1]);
  }

  /** A frame on the walk. It counts from the next `save`. */
  pass(result: Result): void {
    this.passed.push(result);
  }

  /** Each frame counts for the place that it named or was unsure of, unless that was tested. */
  save(): void {
    if (!this.passed.length) return;
    const findings = this.read();
    for (const result of this.passed.splice(0)) {
      const doubted = result.reason === "ambiguous" ? result.candidates[0]?.place : undefined;
      const subject = result.place ?? doubted;
      if (subject === undefined) continue;
      const counts = findings.get(subject) ?? noCounts();
      if (!counts.tested) count(counts, subject, result);
      findings.set(subject, counts);
    }
    this.write(findings);
  }

  setTested(place: string, counts: Counts): void {
    this.write(this.read().set(place, { ...counts, tested: true }));
  }

  clear(): void {
    this.passed = [];
    this.write(new Map());
  }

  private write(findings: Findings): void {
    const others = kept().filter(([model]) => model !== this.model);
    const all: Kept = [[this.model, [...findings]], ...others];
    remember("findings", JSON.stringify(all.slice(0, KEPT_MODELS)));
  }
}
