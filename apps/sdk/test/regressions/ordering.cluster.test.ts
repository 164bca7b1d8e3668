import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { inside, listener, only, stage, withMetadata } from "../guard-support.ts";
import { failureOf, uniqueName } from "../support.ts";

const { deployment, object, service, serviceAccount, widget } = samples;

describe.concurrent("order", () => {
  test("a custom resource's cleanup still has its ServiceAccount, and the Namespace goes last", async (context) => {
    const { deploy, edit, namespace, newCrd, newNamespace, witness } = await stage(context);
    const [space, crd] = [newNamespace(), newCrd()];
    const account = inside(space, serviceAccount("cleaner"));
    const instance = inside(space, withMetadata(widget(crd, "one"), { finalizers: ["example.com/cleanup"] }));
    await deploy([space, crd, account, instance]);
    const survived = await witness(space, crd, account);

    const { deletes, remove } = await stage(context, { namespace, proxy: true });
    const { onEvent, waitingFor } = listener();
    const interrupt = new AbortController();
    const removing = failureOf(remove({ onEvent, signal: interrupt.signal }));
    await waitingFor("Widget/one");
    expect(deletes()).toEqual(["widgets/one"]);
    await survived();
    await edit(instance, { metadata: { finalizers: null } });
    await waitingFor(`Namespace/${space.metadata.name}`);
    interrupt.abort();
    await removing;
    expect(deletes()).toHaveLength(4);
    expect(deletes().at(-1)).toBe(`namespaces/${space.metadata.name}`);
  });

  test("a fail-closed webhook comes after its backend is ready, and is removed first", async (context) => {
    const { admin, deploy, expectGone, namespace, temporary } = await stage(context);
    const name = uniqueName("gate");
    const webhook = {
      name: "gate.example.com",
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      failurePolicy: "Fail",
      namespaceSelector: only(namespace),
      clientConfig: { service: { name: "gate", namespace } },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
    };
    const hook = temporary(
      object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name, {
        webhooks: [webhook],
      }),
    );
    const { onEvent, waitingFor } = listener();
    const running = deploy([hook, service("gate"), deployment("gate", { behaviour: "unready" })], {
      onEvent,
    });
    await waitingFor("Deployment/gate");
    await expectGone(hook);
    await admin.releasePods({ namespace });
    expect((await running).applied.at(-1).ref.name).toBe(name);

    const { deletes, remove } = await stage(context, { namespace, proxy: true });
    await remove();
    expect(deletes()[0]).toBe(`validatingwebhookconfigurations/${name}`);
  });
});
