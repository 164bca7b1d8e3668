import { cached, groupBy, kindOf, refKey, refOf, type Resource, stringAt, uidOf, valueAt } from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import type { Port } from "../model/port.ts";
import type { PlanRequest } from "../model/request.ts";
import { lastGood, unlessUnreadable } from "../records/history.ts";
import type { Past } from "./draft-of.ts";
import type { Present } from "./draft.ts";
import { owns } from "./field-set.ts";
import { isManifestOf } from "./fingerprint.ts";
import { isController, isPerson } from "./managers.ts";
import { isAsLastDeclared, REPLICAS, sharedValuesOf } from "./shared.ts";

const AUTOSCALERS = new Set(["HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh"]);

/**
 * Looks up what an object does not show itself: its last manifest, and its autoscaler. Each costs one request for an app
 * or a namespace, and only if some object needs it.
 */
export function pastReader(request: PlanRequest, port: Port, wanted: readonly Wanted[]) {
  const manifestsOf = once(async (name): Promise<Map<string, Resource>> => {
    const record = request.records.find(({ app }) => app.name === name);
    const revision = lastGood(record?.history);
    const stored =
      record &&
      revision?.manifests &&
      (await port.store.manifests(record.app, revision).catch(unlessUnreadable));
    return new Map(stored?.resources.map((resource) => [refKey(refOf(resource)), resource]));
  });
  const declared = groupBy(
    wanted.filter(({ desired }) => AUTOSCALERS.has(kindOf(desired))),
    ({ ref }) => ref.namespace,
  );
  let staying: ((scaler: Resource) => boolean) | undefined;
  const autoscalersIn = once(async (namespace) => {
    const questions = { doomed: [], named: [], kinds: [], dependents: [], known: [], deleting: [] };
    const { autoscalers } = await port.related({ ...questions, autoscalersIn: namespace }, request.served);
    const scalers = [
      ...(autoscalers ?? []).filter((staying ??= stayingIn(request, wanted))),
      ...(declared.get(namespace) ?? []).map(({ desired }) => desired),
    ];
    return { isListed: autoscalers !== undefined, byTarget: groupBy(scalers, targetOf) };
  });

  async function isAutoscaled({ ref, live }: Present): Promise<boolean> {
    const { isListed, byTarget } = await autoscalersIn(ref.namespace);
    const scalers = byTarget.get(`${ref.kind}/${ref.name}`) ?? [];
    if (scalers.length > 0) return valueAt(live, REPLICAS) !== 0 || scalers.some(scalesToZero);
    // Without the right to list them, a controller's write is the only sign of one.
    const managers = isListed ? [] : (live.metadata.managedFields ?? []);
    return managers.some((entry) => isController(entry) && owns(entry, ["f:spec", "f:replicas"]));
  }

  return async (draft: Present): Promise<Past> => {
    const { ref, desired, ownership } = draft;
    const { app, entry } = ownership.is === "recorded" ? ownership : {};
    const isSame = isManifestOf(entry?.fingerprint, desired);
    const isShared = sharedValuesOf(desired) !== undefined || draft.live.imagePullSecrets !== undefined;
    const isNeeded = (isShared && !entry?.declared) || draft.live.metadata.managedFields?.some(isPerson);
    const previous = isSame
      ? desired
      : app && isNeeded
        ? (await manifestsOf(app.name)).get(refKey(ref))
        : undefined;
    const last = entry?.declared ?? (previous && { ...sharedValuesOf(previous) });
    const mayStay = valueAt(desired, REPLICAS) !== undefined && isAsLastDeclared(desired, REPLICAS, { last });
    return { previous, shared: { last, autoscaled: (mayStay && (await isAutoscaled(draft))) || undefined } };
  };
}

function targetOf(scaler: Resource): string {
  const field = (name: string) => stringAt(scaler, ["spec", "scaleTargetRef", name]);
  return `${field("kind") ?? "Deployment"}/${field("name") ?? ""}`;
}

/** Any other stops at a count of 0, which so is not its own. */
function scalesToZero(scaler: Resource): boolean {
  const isKeda = [scaler, ...(scaler.metadata.ownerReferences ?? [])].some(
    ({ kind }) => kind === "ScaledObject",
  );
  return (
    isKeda || valueAt(scaler, ["spec", "minReplicas"]) === 0 || scaler.metadata.name.startsWith("keda-hpa-")
  );
}

function once<T>(read: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (key) => cached(answers, key, () => read(key));
}

/** Tells the autoscalers that the run neither writes nor prunes. */
function stayingIn({ records, selection = {} }: PlanRequest, wanted: readonly Wanted[]) {
  const keys = new Set(wanted.map(({ ref }) => refKey(ref)));
  const prunes = !selection.filter && (selection.prune ?? true) === true;
  const recorded = prunes ? records.flatMap(({ entries }) => entries) : [];
  const going = new Set(recorded.filter(({ ref }) => !keys.has(refKey(ref))).map(({ uid }) => uid));
  return (scaler: Resource) =>
    !keys.has(refKey(refOf(scaler))) &&
    ![uidOf(scaler), ...(scaler.metadata.ownerReferences ?? []).map(({ uid }) => uid)].some((uid) =>
      going.has(uid),
    );
}
