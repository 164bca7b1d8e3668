import { peers, podSpec, samples } from "@davit/testkit";
import { setUpProxied } from "./proxied-support.ts";

export const APP = "kapp.k14s.io/app";
/** Searching only the app's namespaces takes half the requests. */
export const KAPP = { tool: "kapp", onlyNamespaces: true };
export const FROM_KAPP = { takeOver: [KAPP] };
export const EVERYTHING = [{ allMatcher: {} }];
export const ofKind = (kind, apiGroup = "") => [{ apiGroupKindMatcher: { apiGroup, kind } }];

export const config = (sections) => ({ apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", ...sections });

/** Metadata with annotations under `kapp.k14s.io/`. */
export function annotated(name, annotations) {
  const pairs = Object.entries(annotations).map(([key, value]) => [`kapp.k14s.io/${key}`, value]);
  return { name, annotations: Object.fromEntries(pairs) };
}

export const versioned = (name, more) => annotated(name, { versioned: "", ...more });

/** Those by which kapp knows an object as its own. */
export const kappAnnotationsOf = ({ metadata }) =>
  Object.keys(metadata.annotations ?? {}).filter((key) => /^kapp\.k14s\.io\/(?:identity|original)/.test(key));

export const mounting = (name) => ({ volumes: [{ name: "settings", configMap: { name } }] });

export const daemonSet = (name, options) => ({ ...samples.deployment(name, options), kind: "DaemonSet" });

export const pod = (name, spec) =>
  samples.object("v1", "Pod", name, { spec: { ...podSpec("ready"), ...spec } });

export const cronJob = (name, options) =>
  samples.object("batch/v1", "CronJob", name, {
    spec: { schedule: "0 0 1 1 *", suspend: true, jobTemplate: { spec: samples.job(name, options).spec } },
  });

export const budget = (name) =>
  samples.object("policy/v1", "PodDisruptionBudget", name, {
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: name } } },
  });

export const database = (name, ...claims) =>
  samples.statefulSet(name, { spec: { volumeClaimTemplates: claims.map((one) => samples.claim(one)) } });

/** As `setUpProxied`, with ways to look around its namespace and to let kapp go first. */
export async function setUpKapp({ expect, onTestFinished }, options) {
  const app = await setUpProxied({ onTestFinished }, options);
  const { admin, namespace } = app;
  const list = (apiVersion, kind) => admin.api.list(apiVersion, kind, { namespace });
  return {
    ...app,
    list,
    poll: (read) => expect.poll(read),
    asKapp: (manifests, more) =>
      peers.deployAsKapp(admin.api, manifests, { app: "shop", namespace, ...more }),
    /** The sorted names of a core kind's objects, without those that Kubernetes and davit keep for themselves. */
    async names(kind = "ConfigMap") {
      const objects = (await list("v1", kind)).filter(({ metadata }) => !metadata.deletionTimestamp);
      return objects
        .map(({ metadata }) => metadata.name)
        .filter((name) => !/^(?:davit\.|kube-root)/.test(name))
        .sort();
    },
  };
}
