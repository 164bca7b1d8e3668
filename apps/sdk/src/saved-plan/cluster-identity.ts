import { refKey, typeLookup, uidOf, unlessForbidden } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";

/** An address proves nothing: a new local cluster gets the old one's. A narrow role can read only some of these. */
export async function clusterIdentityOf(
  cluster: Cluster,
  { apps }: Plan,
  { signal }: { readonly signal?: AbortSignal },
): Promise<Record<string, string>> {
  const lookUp = typeLookup(await cluster.discover({ signal }));
  const own = apps.slice(0, 1).map(({ record }) => record.app.namespace);
  const refs = ["kube-system", ...own].map((name) => ({ group: "", kind: "Namespace", namespace: "", name }));
  const rootCa = own.map((namespace) => ({
    group: "",
    kind: "ConfigMap",
    namespace,
    name: "kube-root-ca.crt",
  }));
  const found = await Promise.all(
    [...refs, ...rootCa].map(async (ref) => {
      const type = lookUp(ref);
      const live = type && (await unlessForbidden(cluster.get({ type, ...ref }, { signal })));
      return live ? [[refKey(ref), uidOf(live)] as const] : [];
    }),
  );
  return Object.fromEntries(found.flat());
}
