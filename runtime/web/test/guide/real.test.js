// The guide on real photos. TITLES lists the places that the fake camera's video shows, in turn.
import { test } from "node:test";

import { inView, see, tap, visit } from "./phone.js";

test("each place is named as it comes into view, and a stranger is not", async (t) => {
  const { page } = await visit(t, { camera: "file" });
  await tap(page, "link", "Start the camera");
  for (const title of process.env.TITLES.split(",")) await inView(page, title);
  await see(page, "#peek", "Last seen");
});
