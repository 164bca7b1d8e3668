import { expect, test } from "vitest";
import { config, read } from "./helpers.ts";

test.for([
  ["is cut short", "status.a =="],
  ["calls an unknown function", "status.a.nonsense()"],
  ["is no test", "1 + 1"],
  ["starts from self", "self.status.a"],
  ["lacks quotes", "status.a == Ready"],
  ["has a bad pattern", "kind.matches('(')"],
])("a health check that %s is an error at its expression", ([, current]) => {
  const document = config({ healthCheckExprs: [{ apiVersion: "a.example.com/v1", current }] });
  expect(read({ ...document, apiVersion: "davit.dev/v1" }).problems).toMatchObject([
    { code: "INVALID_CONFIG", source: { file: "healthCheckExprs[0].current" } },
  ]);
});
