import { refOf } from "@davit/core";
import { connect } from "@davit/kube";
import { APP_LABEL, markOf } from "@davit/plan";
import { sharedCluster } from "@davit/testkit";
import { expect, vi } from "vitest";

/** A namespace of its own, and a connection as `user`. With `proxy: true` that goes through a proxy, whose log starts empty. */
export async function setUp({ onTestFinished }, options = {}) {
  const admin = sharedCluster();
  const namespace = options.namespace ?? (await admin.createNamespace());
  const kubeconfig = options.user
    ? await admin.userKubeconfig({ namespace, ...options.user })
    : admin.kubeconfig;
  const proxy = options.proxy ? await admin.startProxy({ kubeconfig }) : undefined;
  const cluster = await connect({ kubeconfig: proxy?.kubeconfig ?? kubeconfig });
  onTestFinished(async () => {
    cluster.close();
    await proxy?.stop();
  });
  const served = await cluster.discover();
  proxy?.reset();

  const app = { namespace, name: "shop" };
  const placed = (manifest, labels) => ({
    ...manifest,
    metadata: { namespace, labels, ...manifest.metadata },
  });
  return {
    admin,
    app,
    cluster,
    namespace,
    proxy,
    served,
    placed,
    /** Makes an object with the app's mark. */
    make: (manifest) => admin.api.apply(placed(manifest, { [APP_LABEL]: markOf(app) }), { manager: "davit" }),
    /** The paths that were asked for, from the plural on. */
    asked: () => proxy.requests.map(({ path }) => path.replace(/^.*\/namespaces\/[^/]+\//, "")).sort(),
    async install(crd) {
      onTestFinished(() => admin.api.delete(crd));
      return admin.api.create(crd);
    },
  };
}

export { shared } from "../../../test/shared.ts";

/** Polls an assertion. `expect.poll` loses track of its test among concurrent ones. */
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 100 });

/** Discovery, once it lists just the served versions of a CRD. */
export async function servedWith({ cluster }, { spec: { group, versions } }) {
  const listed = async () =>
    (await cluster.discover({ refresh: true })).types.filter((type) => type.group === group);
  await eventually(async () =>
    expect(await listed()).toHaveLength(versions.filter(({ served }) => served).length),
  );
  return cluster.discover();
}

export const entryOf = (live) => ({
  ref: refOf(live),
  plural: `${live.kind.toLowerCase()}s`,
  uid: live.metadata.uid,
});

export const failureOf = (call) =>
  call.then(
    () => expect.unreachable("The call succeeded."),
    (error) => error,
  );
