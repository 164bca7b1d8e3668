import { expect, test } from "vitest";
import { LogCursor } from "../src/pods/log-cursor.ts";

async function read(cursor, ...lines) {
  const unseen = [];
  for await (const line of cursor.unseen(lines.map((line) => `2030-01-01T${line}`))) unseen.push(line);
  return unseen;
}

test("overlapping reads repeat nothing, and lose no line that shares a time", async () => {
  const cursor = new LogCursor();
  const first = ["10:00:00.1Z a", "10:00:00.200000001Z b", "10:00:00.200000001Z b"];
  expect(await read(cursor, ...first)).toEqual(["a", "b", "b"]);
  expect(cursor.sinceTime).toBe("2030-01-01T10:00:00Z");
  expect(await read(cursor, ...first, "10:00:00.200000001Z c", "11:00:01+01:00 ")).toEqual(["c", ""]);
  expect(cursor.sinceTime).toBe("2030-01-01T10:00:01Z");
});

test("a line of stderr that is a little late is kept", async () => {
  expect(await read(new LogCursor(), "10:00:00.2Z out", "10:00:00.1Z err")).toEqual(["out", "err"]);
});
