import { Readable } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";
import { start } from "./waiting-support.ts";
import { base64, kubectl, setUpFor } from "./writing-support.ts";

const { claim, deployment, job, secret, service } = samples;
const stdinOf = (text) => ({ files: ["-"], stdin: Readable.from([Buffer.from(text)]) });

describe("the output of kubectl get -o yaml", () => {
  const portable = [deployment("web"), job("migrate"), secret("password")];
  const staying = [...portable, service("web"), claim("data")];
  // A test deletes each of these where it came from.
  const manifests = [...staying, service("moved"), claim("moved")];
  const titleOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;

  const exported = shared(async (hooks) => {
    const source = await setUpFor({ ...hooks, expect });
    await source.deploy(manifests);
    const titles = manifests.map(titleOf);
    const list = await kubectl(source, ["get", "-o", "yaml", "--show-managed-fields", ...titles]);
    const [head, ...items] = list.split(/^(?=- apiVersion:|kind: List)/m);
    const tail = items.pop();
    return {
      source,
      /** The list with only some of its items, for an app's namespace. */
      textOf: (some, { namespace }) =>
        [head, ...some.map((one) => items[titles.indexOf(titleOf(one))]), tail]
          .join("")
          .replaceAll(`namespace: ${source.namespace}`, `namespace: ${namespace}`),
    };
  });

  test("is no change where it came from", async () => {
    const { source, textOf } = await exported();
    const { plan } = await source.deploy(undefined, { ...stdinOf(textOf(staying, source)), prune: false });
    expect(plan.changes.filter(({ ref }) => ref.name !== "moved")).toHaveLength(staying.length);
    expect(plan.changes.flatMap(({ diff }) => diff?.fields ?? [])).toEqual([]);
  });

  test("deploys into a fresh namespace, and then stays unchanged", async (context) => {
    const [app, { source, textOf }] = await Promise.all([setUpFor(context), exported()]);
    const text = textOf([...portable, service("moved")], app);
    await source.admin.api.delete(source.placed(service("moved")));

    expect((await app.deploy(undefined, stdinOf(text))).applied).toHaveLength(portable.length + 1);
    expect((await app.get(job("migrate"))).status.succeeded).toBe(1);
    expect((await app.get(secret("password"))).data).toEqual({ password: base64("hunter2") });
    expect(opsOf(await app.plan(undefined, stdinOf(text)))).toEqual([]);
  });

  test("of a Service whose address is still taken is refused at that line", async (context) => {
    const [app, { textOf }] = await Promise.all([setUpFor(context), exported()]);
    const text = textOf([service("web")], app);
    const [problem] = (await failureOf(app.deploy(undefined, stdinOf(text)))).problems;
    expect(problem.message).toContain("already allocated");
    expect(text.split("\n")[problem.source.line - 1]).toContain("clusterIP");
  });

  test("of a claim waits for its volume, and binds once that is free", async (context) => {
    const [app, { source, textOf }] = await Promise.all([setUpFor(context), exported()]);
    const { api } = app.admin;
    const input = stdinOf(textOf([claim("moved")], app));
    const { volumeName } = (await source.get(claim("moved"))).spec;
    const volume = samples.object("v1", "PersistentVolume", volumeName);
    await api.patch(volume, { spec: { persistentVolumeReclaimPolicy: "Retain" } });
    await api.delete(source.placed(claim("moved")));
    await app.poll(() => source.get(claim("moved"))).toBeUndefined();

    const run = start(app, undefined, input);
    await run.untilWaitingFor("moved");
    const { metadata } = await app.get(claim("moved"));
    expect(metadata.annotations?.["pv.kubernetes.io/bind-completed"]).toBeUndefined();
    const claimRef = { namespace: app.namespace, uid: metadata.uid, resourceVersion: null };
    await api.patch(volume, { spec: { claimRef } });
    await app.poll(async () => (await api.get(volume)).status.phase).toBe("Bound");
    // The volume controller looks at a claim again when it changes, and otherwise only after 15 s.
    await api.patch(app.placed(claim("moved")), { metadata: { annotations: { poke: "1" } } });
    await run.done;
    expect(await app.get(claim("moved"))).toMatchObject({ spec: { volumeName }, status: { phase: "Bound" } });
    await api.patch(volume, { spec: { persistentVolumeReclaimPolicy: "Delete" } });
    await api.delete(app.placed(claim("moved")));
  });
});
