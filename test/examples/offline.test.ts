import { expect, test } from "vitest";
import { exec } from "../support.ts";

test("the program without a cluster orders, rebases and masks", async () => {
  const files = ["preview.js", "desired.yaml", "live.yaml"].map((file) => `examples/offline/${file}`);
  const output = await exec(process.execPath, files);

  expect(output.match(/^\w.*/gm)).toEqual(["create Secret/web (shop)", "update Deployment/web (shop)"]);
  expect(output).toMatch(/^- +image: nginx:1\.27\n\+ +image: nginx:1\.28$/m);
  expect(output).not.toMatch(/replicas|not-a-real-key/);
});
