import { expect, test } from "vitest";
import { object, planOf, problemsOf, waitsFor } from "./support.ts";

const after = (title, target) =>
  object(title, { metadata: { annotations: { "config.kubernetes.io/depends-on": target } } });

test("the user's rule wins over an inferred one", () => {
  const [late, web] = ["ConfigMap late", "Deployment web"];
  expect(waitsFor(planOf({ input: [late, web] }), web, late)).toBe(true);
  const plan = planOf({ input: [after(late, "apps/Deployment/web"), web] });
  expect([waitsFor(plan, late, web), waitsFor(plan, web, late)]).toEqual([true, false]);
});

test("a true cycle stops the plan, and is printed as a path", () => {
  const input = [after("ConfigMap egg", "/ConfigMap/hen"), after("ConfigMap hen", "/ConfigMap/egg")];
  expect(problemsOf({ input })).toMatchObject([
    { code: "ORDER_CYCLE", message: expect.stringMatching(/egg.*hen.*egg|hen.*egg.*hen/s) },
  ]);
});
