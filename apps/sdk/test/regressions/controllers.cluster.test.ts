import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { formatPlan } from "../../src/index.ts";
import { storiesInOneApp } from "../story-support.ts";
import { opsOf, setUp } from "../support.ts";
import { base64, cleanUp, expectSettled, paused } from "../writing-support.ts";

// An unchanged deploy must not fight a controller over a field that the manifest declares.

const { configMap, object, serviceAccount } = samples;
const story = storiesInOneApp();

describe("replicas", () => {
  /** A Deployment of this name, and its autoscaler. */
  function autoscaled(app, name = "web") {
    const web = (replicas, spec) => paused(name, { spec: { replicas, ...spec } });
    const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name };
    const by = { manager: "kube-controller-manager", subresource: "scale" };
    return {
      web,
      scaler: object("autoscaling/v2", "HorizontalPodAutoscaler", name, {
        spec: { scaleTargetRef, maxReplicas: 9 },
      }),
      scale: (replicas) => app.admin.api.patch(app.placed(web()), { spec: { replicas } }, by),
      count: async () => (await app.get(web())).spec.replicas,
    };
  }
  const quickly = { wait: false };

  for (const whose of ["the app", "someone else"]) {
    story(`stay with an autoscaler of ${whose}, until the manifest's number changes`, async (app, name) => {
      const { count, scale, scaler, web } = autoscaled(app, name);
      const others = whose === "the app" ? [scaler] : [];
      if (others.length === 0) await app.admin.api.create(app.placed(scaler));
      await app.deploy([web(1), ...others]);
      await scale(6);
      await expectSettled(app, [web(1), ...others]);

      const changed = [web(1, { minReadySeconds: 1 }), ...others];
      const { plan } = await app.deploy(changed);
      expect(await count()).toBe(6);
      expect(formatPlan(plan)).toContain("Leaves what kube-controller-manager set: spec.replicas.");
      await expectSettled(app, changed);
      await scale(4);
      await expectSettled(app, changed);

      await app.deploy([web(2), ...others]);
      expect(await count()).toBe(2);
    });
  }

  // In an app of its own, so that no other change makes the second deploy write the record.
  test("stay after the manifest's number has changed to the live one", async () => {
    const app = await setUp();
    const { scale, scaler, web } = autoscaled(app);
    await app.deploy([web(1), scaler], quickly);
    await scale(3);
    await app.deploy([web(3), scaler], quickly);
    await scale(5);
    expect(opsOf(await app.plan([web(3), scaler]))).toEqual([]);
  });

  story("go back from 0, where an autoscaler does nothing", async (app, name) => {
    const { count, scale, scaler, web } = autoscaled(app, name);
    await app.deploy([web(2), scaler]);
    await scale(0);
    await app.deploy([web(2), scaler]);
    expect(await count()).toBe(2);
  });

  story("go back once the autoscaler is dropped", async (app, name) => {
    const { count, scale, scaler, web } = autoscaled(app, name);
    await app.deploy([web(1), scaler]);
    await scale(3);
    await app.deploy([web(1)]);
    expect(await count()).toBe(1);
  });

  story("stay in a takeover", async (app, name) => {
    const { count, scaler, web } = autoscaled(app, name);
    for (const one of [web(4), scaler]) await app.admin.api.apply(app.placed(one), { manager: "helm" });
    await app.deploy([web(1), scaler]);
    expect(await count()).toBe(4);
    await expectSettled(app, [web(1), scaler]);
  });

  test("that are scaled while the run is under way stay", async () => {
    const app = await setUp();
    const { count, scale, scaler, web } = autoscaled(app);
    await app.deploy([web(1), scaler], quickly);
    await app.deploy([web(1, { minReadySeconds: 1 }), scaler], {
      ...quickly,
      confirm: () => scale(3).then(() => true),
    });
    expect(await count()).toBe(3);
  });
});

describe("a placeholder", () => {
  const certificate = (text) => base64(`-----BEGIN CERTIFICATE-----\n${text}\n-----END CERTIFICATE-----\n`);

  story("caBundle keeps what an injector put there", async (app, name) => {
    const placeholders = {
      "blank.example.com": "",
      "newline.example.com": "Cg==",
      "text.example.com": base64("replace me"),
    };
    const all = (caBundle) => Object.fromEntries(Object.keys(placeholders).map((key) => [key, caBundle]));
    const hooks = (bundles, fields) =>
      object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name, {
        webhooks: Object.entries(bundles).map(([name, caBundle]) => ({
          name,
          admissionReviewVersions: ["v1"],
          sideEffects: "None",
          clientConfig: { service: { namespace: app.namespace, name: "hook" }, caBundle },
          ...fields,
        })),
      });
    const first = hooks(placeholders);
    const bundles = async () =>
      Object.fromEntries(
        (await app.get(first)).webhooks.map(({ name, clientConfig }) => [name, clientConfig.caBundle]),
      );
    cleanUp(app, first);
    await app.deploy([first]);
    const { webhooks } = hooks(all(certificate("ca")));
    await app.admin.api.patch(first, { webhooks }, { manager: "kubectl-patch" });
    await expectSettled(app, [first]);

    for (const manifest of [
      hooks(placeholders, { timeoutSeconds: 5 }),
      hooks(all(undefined), { timeoutSeconds: 6 }),
    ]) {
      await app.deploy([manifest]);
      expect(await bundles()).toEqual(all(certificate("ca")));
      await expectSettled(app, [manifest]);
    }
    await app.deploy([hooks(all(certificate("own")))]);
    expect(await bundles()).toEqual(all(certificate("own")));
  });

  story("that is blank keeps what a controller put there", async (app, name) => {
    await app.deploy([configMap(name, { ca: "" })]);
    await app.admin.api.patch(
      app.placed(configMap(name)),
      { data: { ca: "filled" } },
      { manager: "trust-operator" },
    );
    await expectSettled(app, [configMap(name, { ca: "" })]);
    await app.deploy([configMap(name, { ca: "", more: "1" })]);
    expect((await app.get(configMap(name))).data).toEqual({ ca: "filled", more: "1" });
  });
});

story(
  "a ServiceAccount keeps the pull Secret that a controller appended, and follows its manifest",
  async (app, runner) => {
    const account = (...names) =>
      serviceAccount(runner, {
        imagePullSecrets: names.length > 0 ? names.map((name) => ({ name })) : undefined,
      });
    const names = async () => (await app.get(account())).imagePullSecrets.map(({ name }) => name);
    const appended = `${runner}-dockercfg-x7k2p`;
    await app.deploy([account("a")]);
    const { imagePullSecrets } = account("a", appended);
    await app.admin.api.patch(
      app.placed(account()),
      { imagePullSecrets },
      { manager: "openshift-controller-manager" },
    );
    await expectSettled(app, [account("a")]);

    for (const declared of [["b"], ["c", "b"], []]) {
      await app.deploy([account(...declared)]);
      expect(await names()).toEqual([...declared, appended]);
      await expectSettled(app, [account(...declared)]);
    }
  },
);
