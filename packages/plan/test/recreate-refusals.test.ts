import { describe, expect, test } from "vitest";
import { invalid, KEEP, object, ops, ours, problemsOf, REPLACEABLE, refused, worldOf } from "./support.ts";

const SEALED = "ConfigMap sealed";

test("the annotation covers its own object only", () => {
  const marked = object(SEALED, { metadata: { annotations: { "davit.dev/recreate": "true" } } });
  const answers = {
    [SEALED]: REPLACEABLE,
    "RoleBinding access": refused(
      invalid(["Invalid", "roleRef", "Invalid value: {…}: cannot change roleRef"]),
    ),
  };
  const scene = { input: [marked, "RoleBinding access"], has: [SEALED, "RoleBinding access"], answers };
  expect(worldOf(scene).tried.map(({ draft }) => draft.recreate)).toEqual(["if-immutable", undefined]);
  expect(problemsOf(scene)).toMatchObject([{ code: "IMMUTABLE", ref: { kind: "RoleBinding" } }]);
});

describe("a replacement that is proved valid is refused", () => {
  const scene = { input: [SEALED], has: [SEALED], recreate: true, answers: { [SEALED]: REPLACEABLE } };
  const mistyped = refused(invalid(["NotSupported", "spec.type", 'Unsupported value: "ClusterIPSS"']));

  test.for([
    [
      "while another object of the input is invalid",
      { input: [SEALED, "Service web"], answers: { ...scene.answers, "Service web": mistyped } },
      { code: "REJECTED" },
    ],
    [
      "if its manifest says keep, whatever the flags",
      { input: [object(SEALED, { metadata: KEEP })], allowDelete: ["ConfigMap"] },
      { code: "HELD", message: expect.stringContaining("davit.dev/keep") },
    ],
    [
      "if the object is another app's",
      { has: [], live: [ours(SEALED, { app: "blog" })] },
      { code: "OWNED_ELSEWHERE" },
    ],
  ])("%s", ([, world, problem]) => {
    expect(problemsOf({ ...scene, ...world })).toMatchObject([problem]);
  });

  test("if it is a StatefulSet that would take its claims along, until its flag is given", () => {
    const spec = {
      replicas: 0,
      volumeClaimTemplates: [{ metadata: { name: "data" } }],
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" },
    };
    const database = {
      input: [object("StatefulSet db", { spec: { ...spec, serviceName: "other" } })],
      has: [ours(object("StatefulSet db", { spec }))],
      recreate: true,
      answers: { "StatefulSet db": REPLACEABLE },
    };
    expect(problemsOf(database)).toMatchObject([
      { code: "HELD", hint: expect.stringContaining("--allow-delete StatefulSet/db") },
    ]);
    expect(ops({ ...database, allowDelete: ["StatefulSet/db"] })).toEqual(["recreate StatefulSet db"]);
  });
});
