import { samples } from "@davit/testkit";
import { expect } from "vitest";
import { shared } from "../../../test/shared.ts";
import { eventually } from "./guard-support.ts";
import { setUp } from "./support.ts";

export { shared };

/** A CRD that is served, and is no part of any app. */
export const sharedCrd = () =>
  shared(async (context) => {
    const { admin, cluster } = await setUp(context);
    const definition = samples.crd();
    await admin.api.create(definition);
    context.onTestFinished(() => admin.api.delete(definition));
    await eventually(async () => {
      const { types } = await cluster.discover({ refresh: true });
      expect(types.map(({ group }) => group)).toContain(definition.spec.group);
    });
    return definition;
  });
