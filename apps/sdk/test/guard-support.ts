import { samples } from "@davit/testkit";
import { expect, vi } from "vitest";
import { deleteGroup, deployGroup, forget, planGroup } from "../src/index.ts";
import { failureOf, folderWith, settledWrites, setUp, uniqueName } from "./support.ts";

/**
 * `setUp` for concurrent tests, with the checks that tests of the deletion guard share.
 * `refusal`, `deletes` and `written` read the proxy's log, so they need `proxy: true`.
 */
export async function stage({ onTestFinished }, options = {}) {
  const base = await setUp({ ...options, onTestFinished });
  const { admin, cluster, placed, proxy, uids } = base;
  const folder = (files) => folderWith(files, { onTestFinished });
  const group = { group: "platform", timeoutMs: 60_000 };
  const byHand = (manifest, manager = "someone") => admin.api.apply(placed(manifest), { manager });

  /** Removes a cluster-scoped object when the test ends. */
  function temporary(manifest) {
    onTestFinished(() => admin.api.delete(manifest));
    return manifest;
  }

  /** Notes the uids of objects. The function that it returns asserts that these very objects are still there. */
  async function witness(...manifests) {
    const before = await uids(...manifests);
    expect(before).not.toContain(undefined);
    return async () => expect(await uids(...manifests)).toEqual(before);
  }

  return {
    ...base,
    byHand,
    folder,
    temporary,
    witness,
    newCrd: (crdOptions) => temporary(samples.crd(crdOptions)),
    // Left behind like the test's own namespace: deleting one costs a request for every kind.
    newNamespace: () => samples.namespace(uniqueName("guard")),
    edit: (manifest, patch) => admin.api.patch(placed(manifest), patch, { manager: "someone" }),
    forget: (more = {}) => forget(cluster, { app: "shop", ...more }),
    planGroup: async (files, more = {}) =>
      planGroup(cluster, { ...group, directory: await folder(files), ...more }),
    deployGroup: async (files, more = {}) =>
      deployGroup(cluster, { ...group, directory: await folder(files), ...more }),
    deleteGroup: (more = {}) => deleteGroup(cluster, { ...group, ...more }),

    async expectGone(...manifests) {
      expect(await uids(...manifests)).toEqual(manifests.flat().map(() => undefined));
    },

    /** The error of a call that must fail without one write. */
    async refusal(call) {
      const before = proxy.writes().length;
      const error = await failureOf(call());
      expect(proxy.writes().slice(before).map(lineOf)).toEqual([]);
      expect(error.problems, error.stack).toBeDefined();
      return error;
    },

    /** `plural/name` of each object that was really deleted, in order. davit's own state is left out. */
    deletes: () => addressesOf(settledWrites(proxy).filter(({ method }) => method === "DELETE")),
    /** The same for every kind of write. */
    written: () => addressesOf(settledWrites(proxy)),

    /** A policy in this namespace that denies an operation. It is in force once `probe`, a dry run, is refused. */
    async deny({ operation, resource, probe }) {
      const name = uniqueName("deny");
      const make = (kind, spec) =>
        admin.api.create(temporary(samples.object("admissionregistration.k8s.io/v1", kind, name, { spec })));
      const rule = { apiGroups: ["*"], apiVersions: ["*"], operations: [operation], resources: [resource] };
      await make("ValidatingAdmissionPolicy", {
        matchConstraints: { namespaceSelector: only(base.namespace), resourceRules: [rule] },
        validations: [{ expression: "false", message: "the field is immutable by house rule" }],
      });
      await make("ValidatingAdmissionPolicyBinding", { policyName: name, validationActions: ["Deny"] });
      await eventually(async () => expect(await probe().then(String, String)).toContain("house rule"));
    },
  };
}

/**
 * Polls an assertion. `expect.poll` loses track of its test among concurrent ones.
 * Use no `.rejects` or `.resolves` in it: a try that fails would fail whichever test ends next.
 */
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 50 });

const lineOf = ({ method, path }) => `${method} ${path}`;

function addressesOf(requests) {
  return requests
    .map(({ path }) => path.split("/").slice(-2).join("/"))
    .filter((address) => !/^(configmaps|secrets)\/davit\.|\/(configmaps|secrets)$/.test(address));
}

export const only = (namespace) => ({ matchLabels: { "kubernetes.io/metadata.name": namespace } });

const nameOf = ({ kind, name }) => `${kind}/${name}`;

/** `Kind/name: reasons` for each object that a run held. */
export const holdsOf = ({ held }) =>
  held.map(({ ref, holds }) => `${nameOf(ref)}: ${holds.map(({ reason }) => reason).join(", ")}`).sort();

/** The same for a delete that must fail on its holds. Any other failure is shown as it is. */
export async function holdsStopping(call) {
  const error = await failureOf(call);
  if (error.code !== "HELD") throw error;
  return holdsOf(error.result);
}

/** The option that a user gets by copying the flags out of the messages about held objects. */
export function flagsIn(outcome) {
  const hints = outcome.problems?.map(({ hint }) => hint) ?? outcome.held.map(({ hint }) => hint);
  const allowDelete = [...hints.join(" ").matchAll(/--allow-delete (\S+)/g)].map(([, selector]) => selector);
  expect(allowDelete).not.toEqual([]);
  return { allowDelete };
}

export const withMetadata = (manifest, metadata) => ({
  ...manifest,
  metadata: { ...manifest.metadata, ...metadata },
});

export const annotated = (manifest, annotations) => withMetadata(manifest, { annotations });

export const inside = (namespace, manifest) => withMetadata(manifest, { namespace: namespace.metadata.name });

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }, manifest) =>
  withMetadata(manifest, { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] });

export const configMaps = (count, prefix = "item") =>
  Array.from({ length: count }, (_, index) => samples.configMap(`${prefix}-${index}`));

/** Stays in the input, so that dropping the object under test does not empty it. */
export const anchor = samples.configMap("anchor");

/** A Deployment whose pods read a ConfigMap. */
export const readerOf = (name, options = {}) =>
  samples.deployment("web", { ...options, pod: { volumes: [{ name: "config", configMap: { name } }] } });

/** For a workload whose pods are not the point. */
export const noPods = { spec: { replicas: 0 } };

/** A StatefulSet `db`, and the claim that its controller makes. */
export function database(spec = {}, options = {}) {
  const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: samples.claim("data").spec }];
  return {
    set: samples.statefulSet("db", { ...options, spec: { volumeClaimTemplates, ...spec } }),
    data: samples.claim("data-db-0"),
  };
}

const RBAC = "rbac.authorization.k8s.io";

export const bindingTo = (role) =>
  samples.object(`${RBAC}/v1`, "RoleBinding", "access", {
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
    subjects: [{ apiGroup: RBAC, kind: "User", name: "nobody" }],
  });

/** Collects a run's events. `waitingFor` resolves with the message once the run waits for that object. */
export function listener() {
  const events = [];
  const find = (name) => events.findLast(({ type, ref }) => type === "waiting" && nameOf(ref) === name);
  return {
    events,
    onEvent: (event) => events.push(event),
    async waitingFor(name) {
      await eventually(() => expect(find(name)).toBeDefined());
      return find(name).message;
    },
  };
}
