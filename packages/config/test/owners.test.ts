import { describe, expect, test } from "vitest";
import { foreignOwner, isDeployerManager } from "../src/internal.ts";
import { object } from "./helpers.ts";

const MANAGED_BY = "app.kubernetes.io/managed-by";
const TRACKING = "argocd.argoproj.io/tracking-id";
// Its label is the chart's own, and no mark.
const helm = {
  annotations: { "meta.helm.sh/release-name": "web", "meta.helm.sh/release-namespace": "shop" },
};
const flux = (prefix) => ({
  [`${prefix}.toolkit.fluxcd.io/name`]: "apps",
  [`${prefix}.toolkit.fluxcd.io/namespace`]: "flux",
});
const kapp = (key) => ({
  labels: { "kapp.k14s.io/app": "17" },
  annotations: { "kapp.k14s.io/identity": `v1;${key};apps/v1` },
});

describe("an owner is recognised, with the marks that name it", () => {
  test.each([
    ["Helm release shop/web", helm],
    ["Flux Kustomization flux/apps", { labels: flux("kustomize") }],
    ["Flux HelmRelease flux/apps", { ...helm, labels: { ...helm.labels, ...flux("helm") } }],
    ["kapp app with label 17", kapp("shop/apps/Deployment/web")],
    ["Argo CD application store", { annotations: { [TRACKING]: "store:apps/Deployment:shop/web" } }],
    [
      "Argo CD application store",
      { namespace: undefined, name: "a:b", annotations: { [TRACKING]: "store:apps/Deployment:shop/a:b" } },
    ],
    [
      "Argo CD application store",
      {
        labels: { "app.kubernetes.io/instance": "store" },
        managedFields: [{ manager: "argocd-controller" }],
      },
    ],
    ["kubectl ApplySet applyset-x-v1", { labels: { "applyset.kubernetes.io/part-of": "applyset-x-v1" } }],
    ["kpt inventory abc", { annotations: { "config.k8s.io/owning-inventory": "abc" } }],
    ["mlp", { labels: { [MANAGED_BY]: "mia-platform" } }],
    ["mlp", { managedFields: [{ manager: "mlp", operation: "Apply" }] }],
  ])("%s", (description, metadata) => {
    const marks = ["labels", "annotations"].flatMap((place) =>
      Object.keys(metadata[place] ?? {}).map((key) => ["metadata", place, key]),
    );
    const owner = foreignOwner(object({ ...metadata, labels: { ...metadata.labels, app: "web" } }));
    expect(owner.description).toBe(description);
    expect(description).toContain(owner.tool);
    expect(new Set(owner.marks)).toEqual(new Set(marks));
  });
});

test.each([
  [
    "the labels of helm template",
    { labels: { [MANAGED_BY]: "Helm", "app.kubernetes.io/instance": "web", "helm.sh/chart": "web-1" } },
  ],
  [
    "a plain kubectl apply",
    {
      annotations: { "kubectl.kubernetes.io/last-applied-configuration": "{}" },
      managedFields: [{ manager: "kubectl-client-side-apply" }],
    },
  ],
  ["kapp's marks copied from a parent", kapp("shop/apps/Deployment/parent")],
  [
    "an object that kapp orphaned",
    { ...kapp("shop/apps/Deployment/web"), labels: { "kapp.k14s.io/orphaned": "" } },
  ],
  [
    "a tracking id copied from a parent",
    { annotations: { [TRACKING]: "store:apps/Deployment:shop/parent" } },
  ],
  [
    "a tracking id copied from another namespace",
    { annotations: { [TRACKING]: "store:apps/Deployment:other/web" } },
  ],
])("no owner follows from %s", (_, metadata) => {
  expect(foreignOwner(object(metadata))).toBeUndefined();
});

test("earlier deployers' field managers are told from controllers and hand edits", () => {
  const deployers =
    "kubectl kubectl-client-side-apply kubectl-last-applied before-first-apply helm helm-controller kapp kapp-linux-amd64 mlp kustomize-controller argocd-controller";
  const others =
    "davit kubectl-edit kubectl-patch kubectl-rollout kubectl-create kube-controller-manager kapp-controller helm-operator";
  expect(`${deployers} ${others}`.split(" ").filter(isDeployerManager).join(" ")).toBe(deployers);
});
