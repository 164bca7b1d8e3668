import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { setUp } from "../support.ts";
import { anchor, settings, stage } from "../undo-support.ts";

const { configMap } = samples;

describe.concurrent("the history", () => {
  test("can return to the state after a delete of a part", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    await app.remove({ filter: ({ metadata }) => metadata.name === "anchor" });
    await app.deploy([settings("2")]);
    await app.rollback();
    expect([await app.value(), await app.get(anchor)]).toEqual(["1", undefined]);
  });

  test("goes with an app whose record was blanked", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await app.admin.api.patch(app.placed(configMap("davit.app.shop")), { data: null });
    await app.remove();
    expect(await app.admin.api.list("v1", "Secret", { namespace: app.namespace })).toEqual([]);
  });

  test("that a delete may not remove is warned of", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["*"] }];
    const user = await setUp({ ...context, namespace: app.namespace, user: { rules } });
    const warnings = [];
    await user.remove({
      onEvent: ({ type, problem }) => type === "warning" && warnings.push(problem.message),
    });
    expect(warnings).toEqual([expect.stringContaining("left in their Secrets")]);
  });
});
