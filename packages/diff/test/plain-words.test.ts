import { expect, test } from "vitest";
import { diff, formatYaml } from "../src/index.ts";

test.each(["true", "False", "NULL", "yes", "No", "on", "OFF", "y", "N", "e5", "E-1"])(
  "%s is quoted, since some YAML version does not read it as text",
  (word) => expect(formatYaml({ [word]: word })).toBe(`"${word}": "${word}"\n`),
);

test("the server's count of a DaemonSet's templates is no change", () => {
  const counted = (count) => ({
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "agent", annotations: { "deprecated.daemonset.template.generation": count } },
  });
  expect(diff(counted("1"), counted("2")).fields).toEqual([]);
});
