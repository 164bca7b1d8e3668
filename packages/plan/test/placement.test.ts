import { expect, test } from "vitest";
import { resolveInput } from "../src/input/wanted.ts";
import { inputOf, object, problemsOf, served, titleOf } from "./support.ts";

const input = [object("ConfigMap bare", { metadata: { namespace: undefined } }), "ConfigMap named"];
const placed = (placement) =>
  resolveInput([inputOf(input, { placement })], served).map(({ ref }) => titleOf(ref));

test.for([
  [{ default: "ops" }, ["ConfigMap ops/bare", "ConfigMap named"]],
  [{ into: "ops" }, ["ConfigMap ops/bare", "ConfigMap ops/named"]],
  [{ into: "x", map: { x: "ops" } }, ["ConfigMap ops/bare", "ConfigMap ops/named"]],
])("the placement %j gives %j", ([placement, expected]) => {
  expect(placed(placement)).toEqual(expected);
});

test("a namespace that the map lacks is refused", () => {
  const notMapped = { message: expect.stringContaining("not mapped") };
  expect(problemsOf(() => placed({ map: { x: "ops" } }))).toMatchObject([notMapped, notMapped]);
});
