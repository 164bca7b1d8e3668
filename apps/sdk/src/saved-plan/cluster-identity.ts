import { type Ref, refKey, typeLookup, uidOf, unlessForbidden } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { namespaceRef, type Plan } from "@davit/plan/internal";

/** An address proves nothing: a new local cluster gets the old one's. A narrow role can read only some of these. */
export async function clusterIdentityOf(
  cluster: Cluster,
  { apps }: Plan,
  { signal }: { readonly signal?: AbortSignal },
): Promise<Record<string, string>> {
  const lookUp = typeLookup(await cluster.discover({ signal }));
  const refs: Ref[] = [
    namespaceRef("kube-system"),
    ...apps.slice(0, 1).map(({ record }) => namespaceRef(record.app.namespace)),
  ];
  const rootCa = refs
    .slice(1)
    .map(({ name }) => ({ group: "", kind: "ConfigMap", namespace: name, name: "kube-root-ca.crt" }));
  const found = await Promise.all(
    [...refs, ...rootCa].map(async (ref) => {
      const type = lookUp(ref);
      const live = type && (await unlessForbidden(cluster.get({ type, ...ref }, { signal })));
      return live ? [[refKey(ref), uidOf(live)] as const] : [];
    }),
  );
  return Object.fromEntries(found.flat());
}
