// What controllers made for an app's objects, such as Pods. A delete never touches it, but lists it and waits for it.
import { kindOf, refKey, refOf, uidOf } from "@davit/core";
import {
  DavitError,
  inspectKappApp,
  type KappApp,
  type KappLabelApp,
  type Ref,
  type Resource,
  waitUntilGone,
} from "@davit/sdk";
import { searchOf } from "./apps.ts";
import type { Context } from "./context.ts";
import type { SEARCH } from "./flags/common.ts";
import type { DELETE_FLAGS, WRITE_FLAGS } from "./flags/write.ts";
import type { Values } from "../flags/pflag.ts";

/** The apps' objects that no deploy wrote, if the delete is to wait for them. */
export async function inheritedBy(
  context: Context<typeof DELETE_FLAGS> & { readonly flags: Partial<Values<typeof SEARCH>> },
  findApps: () => Promise<readonly (KappApp | KappLabelApp)[]>,
): Promise<Resource[]> {
  const { flags, io, ui } = context;
  if (!flags.wait || !flags["wait-ignored"]) return [];
  const cluster = await context.connect();
  const options = { ...searchOf(cluster, flags), env: io.env, signal: io.signal };
  try {
    const found = await Promise.all((await findApps()).map((app) => inspectKappApp(cluster, app, options)));
    return found.flat().flatMap(({ live, isOwned }) => (isOwned ? [] : [live]));
  } catch (error) {
    // An API that the app may not even use must not keep it from being deleted.
    if (!(error instanceof DavitError) || io.signal?.aborted) throw error;
    ui.warn(`Pods and the like are not waited for. ${error.message}`);
    return [];
  }
}

/** Those of `inherited` that Kubernetes removes once `deleted` are gone. Waiting for any other would never end. */
export function goingWith(deleted: readonly Resource[], inherited: readonly Resource[]): Resource[] {
  const gone = new Set(deleted.map(uidOf));
  const keys = new Set(deleted.map((object) => refKey(refOf(object))));
  function goes(object: Resource): boolean {
    const ref = refOf(object);
    // Endpoints have no owner reference, and go with the Service of their name.
    if (kindOf(object) === "Endpoints" && keys.has(refKey({ ...ref, kind: "Service" }))) return true;
    if (keys.has(refKey(namespaceOf(ref)))) return true;
    const owners = object.metadata.ownerReferences ?? [];
    return owners.length > 0 && owners.every(({ uid }) => gone.has(uid));
  }
  const going: Resource[] = [];
  for (;;) {
    const next = inherited.filter((object) => !gone.has(uidOf(object)) && goes(object));
    if (next.length === 0) return going;
    for (const object of next) gone.add(uidOf(object));
    going.push(...next);
  }
}

function namespaceOf({ namespace }: Ref): Ref {
  return { group: "", kind: "Namespace", namespace: "", name: namespace };
}

const POLL_MS = 250;

export async function awaitDependents(
  { flags, io, connect }: Context<typeof WRITE_FLAGS>,
  dependents: readonly Resource[],
): Promise<void> {
  const limits = [flags["wait-timeout"], flags["wait-resource-timeout"]].filter((limit) => limit > 0);
  const timeoutMs = limits.length > 0 ? Math.min(...limits) : 0;
  await waitUntilGone(await connect(), dependents, { timeoutMs, intervalMs: POLL_MS, signal: io.signal });
}
