/** Moving markers apart, so that each can be tapped. */
import type { Point } from "../../src/index.js";

const ROUNDS = 40;

/**
 * Pushes the points apart until any two are `gap` apart, and keeps them half of that from the edges
 * of a picture of this size. All are in pixels of the screen.
 */
export function spaced(points: Point[], gap: number, size: Point): Point[] {
  const inside = (point: number[]) =>
    point.map((n, axis) => Math.max(gap / 2, Math.min(n, size[axis] - gap / 2))) as Point;
  const moved = points.map(inside);
  for (let round = 0; round < ROUNDS; round++) {
    for (let i = 0; i < moved.length; i++) {
      for (let j = 0; j < i; j++) {
        const [[ax, ay], [bx, by]] = [moved[i], moved[j]];
        const distance = Math.hypot(ax - bx, ay - by);
        if (distance >= gap) continue;
        // Two on one point part in a direction of their own, which is the same in every frame.
        const angle = distance < 1 ? i + j : Math.atan2(ay - by, ax - bx);
        const [x, y] = [Math.cos(angle), Math.sin(angle)].map((n) => (n * (gap - distance)) / 2);
        [moved[i], moved[j]] = [inside([ax + x, ay + y]), inside([bx - x, by - y])];
      }
    }
  }
  return moved;
}
