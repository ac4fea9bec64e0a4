/** Reading a result's matches from the engine's memory. */
import type { Core } from "./core.js";
import type { Info, Match, Point, Pose, Spot } from "./result.js";

export function matchAt(
  core: Core,
  address: number,
  places: string[],
  infoOf: (place: number) => Info,
): Match {
  const [found] = core.structs("pp_match", address, 1);
  const tables = found.spot_count ? infoOf(found.place).spots : undefined;
  const corners = core.structs("pp_point", address + core.offsetOf("pp_match", "outline"), 4);
  return {
    place: places[found.place],
    confidence: found.confidence,
    photo: found.photo ? core.text(found.photo) : null,
    homography: found.homography ? matrixAt(core, found.homography) : null,
    outline: corners.map(({ x, y }): Point => [x, y]),
    spots: core.structs("pp_spot", found.spots, found.spot_count).map(({ index, x, y }): Spot => ({
      index,
      title: wordsOf(tables, index, "title"),
      text: wordsOf(tables, index, "text"),
      x,
      y,
    })),
    pose: found.pose ? poseAt(core, found.pose) : null,
  };
}

function matrixAt(core: Core, address: number): number[][] {
  return [0, 1, 2].map((row) => core.numbers("Float64", address + 24 * row, 3));
}

function poseAt(core: Core, address: number): Pose {
  const at = (field: string) => address + core.offsetOf("pp_pose", field);
  return {
    rotation: matrixAt(core, at("rotation")),
    translation: core.numbers("Float64", at("translation"), 3),
    distance: core.structs("pp_pose", address, 1)[0].distance,
  };
}

function wordsOf(tables: unknown, index: number, key: string): string {
  const words = Array.isArray(tables) ? (tables[index] as Info | undefined)?.[key] : "";
  return typeof words === "string" ? words : "";
}
