import { samples } from "@davit/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { comparable } from "../fresh-support.ts";
import { opsOf, proxied, setUp } from "../support.ts";
import { install } from "../writing-support.ts";
import { anApp, WIDGET_SCHEMA } from "./manifests.ts";
import { admin, count, LONG, printCounts, TIMEOUT_MS } from "./support.ts";

const OPTIONS = { wait: false, recreate: true, allowDelete: ["service", "secret"] };

/** Deleting a Namespace costs requests for every kind. A slice leaves its few, but for what keeps a controller busy. */
const clear = (namespace) =>
  admin.api.delete(
    LONG
      ? samples.namespace(namespace)
      : samples.object("autoscaling/v2", "HorizontalPodAutoscaler", { name: "x", namespace }),
  );

test(
  "deploying A and then B gives what deploying B afresh does, and B again writes nothing",
  async () => {
    const app = await setUp();
    const watched = await proxied(app);
    const definition = samples.crd({ schema: WIDGET_SCHEMA });
    await install(app, definition);
    const counts = {};
    const read = (resources, namespace) =>
      Promise.all(
        resources.map((one) => app.get({ ...one, metadata: { name: "x", namespace } }).then(comparable)),
      );

    async function check(before, after, earlier) {
      const [upgraded, fresh] = await Promise.all([admin.createNamespace(), admin.createNamespace()]);
      const deployTo = (namespace, resources) => app.deploy(resources, { ...OPTIONS, namespace });
      const installed = before.map((one) => ({ ...one, metadata: { ...one.metadata, namespace: upgraded } }));
      // Helm 3 creates, and so owns the server's defaults too.
      if (earlier === "helm") for (const one of installed) await admin.api.create(one, { manager: earlier });
      else await deployTo(upgraded, before);
      const [{ plan }] = await Promise.all([
        app.deploy(after, { ...OPTIONS, namespace: upgraded, takeOwnership: true }),
        deployTo(fresh, after),
      ]);
      const [actual, expected] = await Promise.all([read(after, upgraded), read(after, fresh)]);
      for (const [index, one] of actual.entries())
        expect(one, `${JSON.stringify(before[index])} and then ${JSON.stringify(after[index])}`).toEqual(
          expected[index],
        );

      watched.proxy.reset();
      expect(opsOf((await watched.deploy(after, { ...OPTIONS, namespace: upgraded })).plan)).toEqual([]);
      // What the upgrade had no need to write has no fingerprint, and so is dry-run.
      const unwritten = plan.changes.filter(({ op }) => op === "unchanged").map(({ type }) => type.plural);
      const sent = watched.proxy.requests.filter(
        ({ method, path, dryRun }) =>
          method !== "GET" && !(dryRun && unwritten.some((plural) => path.includes(`/${plural}`))),
      );
      expect(sent.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
      count(counts, "pairs", after.length);
      count(counts, "replaced", plan.changes.filter(({ resets }) => resets).length);
      count(counts, "recreated", plan.changes.filter(({ op }) => op === "recreate").length);
      await Promise.all([upgraded, fresh].map(clear));
    }
    const apps = anApp(definition.spec.group);
    const property = fc.asyncProperty(apps, apps, fc.constantFrom("davit", "davit", "helm"), check);
    await fc.assert(property, { numRuns: LONG ? 300 : 6, endOnFailure: true });
    printCounts("upgrades", counts);
  },
  TIMEOUT_MS,
);
