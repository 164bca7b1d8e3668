import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { formatPlan } from "../../src/index.ts";
import { anchor, annotated, holdsOf, inside, ownedBy, stage } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf } from "../support.ts";

// Ordinary mistakes, each of which would lose something that no manifest brings back.

const { claim, configMap, object, secret, service, widget } = samples;
const empty = object("v1", "Secret", "token");

test.concurrent("a Secret is still the only copy after a rebase rule has copied it", async (context) => {
  const { deploy, edit } = await stage(context);
  const rule = {
    path: ["data"],
    type: "copy",
    sources: ["existing", "new"],
    resourceMatchers: [{ allMatcher: {} }],
  };
  const config = { apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", rebaseRules: [rule] };
  await deploy([config, anchor, empty]);
  await edit(empty, { stringData: { key: "hunter2" } });
  await deploy([config, anchor, annotated(empty, { changed: "yes" })]);
  expect(holdsOf(await deploy([anchor]))).toEqual(["Secret/token: only-copy"]);
});

describe.concurrent("a delete", () => {
  const balancer = service("lb", { type: "LoadBalancer" });
  const seed = (more) => annotated(configMap("seed"), { "mia-platform.eu/deploy": "once", ...more });
  const removed = shared(async (context) => {
    const scene = await stage(context);
    const { deploy, get, remove, witness } = scene;
    const deletionRules = [
      { deletion: "precious", resourceMatchers: [{ apiGroupKindMatcher: { kind: "Secret" } }] },
    ];
    const config = { apiVersion: "davit.dev/v1", kind: "Config", deletionRules };
    await deploy([balancer, secret("root"), seed()]);
    await deploy([config, balancer, secret("root"), seed({ "davit.dev/keep": "true" })]);
    const [{ ip }] = (await get(balancer)).status.loadBalancer.ingress;
    const survived = { root: await witness(secret("root")), seed: await witness(seed()) };
    return { ...scene, ip, survived, error: await failureOf(remove()) };
  });

  test("holds what a Config called precious, although it has no Config itself", async () => {
    const { error, survived } = await removed();
    expect([error.code, holdsOf(error.result)]).toEqual(["HELD", ["Secret/root: data"]]);
    await survived.root();
  });

  test("leaves what its manifest says to keep, although it is create-only and never got the annotation", async () => {
    const { get, survived } = await removed();
    await survived.seed();
    expect((await get(seed())).metadata.annotations?.["davit.dev/keep"]).toBeUndefined();
  });

  test("gives up a load balancer's address, and names it", async () => {
    const { error, expectGone, ip } = await removed();
    expect(formatPlan(error.result.plan)).toMatch(new RegExp(`Cannot be undone: .*${ip}`));
    await expectGone(balancer);
  });
});

test.concurrent("the owner of a Namespace that has a claim is held", async (context) => {
  const { admin, deploy, newCrd, newNamespace, temporary, witness } = await stage(context);
  const [crd, namespace] = [newCrd({ scope: "Cluster" }), temporary(newNamespace())];
  const tenant = widget(crd, "tenant");
  await deploy([crd, tenant]);
  await admin.api.create(ownedBy(await admin.api.get(tenant), namespace));
  const data = await admin.api.create(inside(namespace, claim("data")));
  const survived = await witness(data);
  expect((await deploy([crd])).held).toMatchObject([
    { holds: [{ reason: "dependents", protects: [{ name: "data" }] }] },
  ]);
  await survived();
});
