/** One frame's clock, and the stages' costs here. It repeats placeprint/deadline.py. */
import type { Stage, Stages } from "./plan.js";

const LEARNING_RATE = 0.15;
const SURPRISE = 2;
const CLOSING_KEYPOINTS = 110;
const SLACK = 0.06;
/** Browsers coarsen their clock, so a stage can seem to take no time at all. */
const LEAST_MS = 0.05;

const zeros = (): Stages => ({ shrink: 0, detect: 0, describe: 0, shortlist: 0, verify: 0 });

export class Costs {
  readonly perUnit = zeros();
  private trust = 1;

  learn(stage: Stage, ms: number, units: number, finished: boolean): void {
    const seen = Math.max(ms, LEAST_MS) / Math.max(units, 1);
    const known = this.perUnit[stage];
    this.trust = 1;
    if (!known) this.perUnit[stage] = seen;
    else if (finished || seen > known) {
      this.perUnit[stage] = known + LEARNING_RATE * (Math.min(seen, SURPRISE * known) - known);
    }
  }

  doubt(): void {
    this.trust = Math.max(0.98 * this.trust, 0.02);
  }

  expected(): Stages {
    const costs = { ...this.perUnit };
    for (const stage of Object.keys(costs) as Stage[]) costs[stage] *= this.trust;
    return costs;
  }
}

export class Clock {
  readonly costs: Stages;
  readonly deadline: number;
  private readonly timings = zeros();
  private last: number;

  constructor(
    private readonly start: number,
    budgetMs: number,
    private readonly learner: Costs,
  ) {
    this.costs = learner.expected();
    this.deadline = start + budgetMs * (1 - SLACK) - CLOSING_KEYPOINTS * learner.perUnit.describe;
    this.last = start;
  }

  leftMs(): number {
    return this.deadline - performance.now();
  }

  lap(stage: Stage, units: number, finished = true): boolean {
    const now = performance.now();
    this.timings[stage] += now - this.last;
    if (units > 0) this.learner.learn(stage, now - this.last, units, finished);
    this.last = now;
    return finished;
  }

  close(): Record<string, number> {
    const now = performance.now();
    return { ...this.timings, decide: now - this.last, total: now - this.start };
  }
}
