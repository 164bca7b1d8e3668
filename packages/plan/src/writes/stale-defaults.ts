import { randomUUID } from "node:crypto";
import {
  equalJson,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  kindOf,
  objectAt,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import type { Reset } from "../model/change.ts";
import { CRD } from "../model/kinds.ts";
import { FIELD_MANAGER } from "../model/mark.ts";
import type { Send } from "../model/port.ts";
import { withoutAllocations } from "./allocations.ts";
import type { Overwriting } from "./draft.ts";
import {
  type Member,
  membersOf,
  METADATA,
  owns,
  picksDeclared,
  shapeOf,
  stepsIn,
  treeOf,
  valueOf,
} from "./field-set.ts";
import { handOver, withResets } from "./handover.ts";
import { isController, isPerson, isSetByCluster } from "./managers.ts";
import { answerTo } from "./requests.ts";

// The server derives some values from the rest of a manifest: a pull policy from a tag, `serviceAccount` from
// `serviceAccountName`. Once stored they count as given. A value is stale if the old manifest would get it afresh, and
// the new one would not. What is allocated, or was injected by chance, fails the first half and so stays.

/** Their defaults never vary. */
const CONSTANT = new Set([CRD, "Secret"]);

/** The stale values in `next`, each with what a fresh install has instead. */
export async function staleDefaults(subject: Overwriting, next: Resource, send: Send): Promise<Reset[]> {
  const { live, rebased } = subject;
  if (CONSTANT.has(kindOf(live))) return [];
  const [ours, ...others] = handOver(live, withResets(subject));
  const changedSince = others
    .flatMap(({ fieldsV1 }) => membersOf(fieldsV1))
    .filter((member) => valueOf(rebased, member) !== undefined && !isObject(valueOf(rebased, member)));
  const declared = membersOf(ours.fieldsV1).filter((member) => member.at(-1) !== METADATA);
  const owned = ownedPart(live, treeOf([...declared, ...changedSince])) as JsonObject;
  const { name, namespace } = live.metadata;
  const metadata = { ...objectAt(owned, ["metadata"]), name, namespace };
  // The old manifest, as far as the live object shows it.
  const former: Resource = { ...owned, apiVersion: live.apiVersion, kind: live.kind, metadata };
  const isSpared = (member: Member) =>
    others.some((entry) => owns(entry, member) && (isController(entry) || isSetByCluster(live, member)));
  const shape = shapeOf([live, next].flatMap(({ metadata }) => metadata.managedFields ?? []));
  const undeclared = undeclaredIn(specOf(next), rebased, shape, []).filter(
    (member) => equalJson(valueOf(live, member), valueOf(next, member)) && !isSpared(member),
  );
  const wasEmpty = (member: Member) => isEmptyList(valueOf(live, member));
  // People may have made the change already, and then only the stored manifest shows what the server went by.
  const { previous } = subject;
  const stored = previous?.apiVersion === rebased.apiVersion && others.some(isPerson) ? [previous] : [];
  const formers = [former, ...stored].filter((one) => !equalJson(specOf(one), specOf(rebased)));
  if (undeclared.length === 0 || (formers.length === 0 && !undeclared.some(wasEmpty))) return [];

  for (const afresh of [asNew, inPlace]) {
    const fresh = await afresh(subject, rebased, send);
    if (!fresh) continue;
    const differing = undeclared.flatMap((member) => differences(member, next, fresh));
    const olds = await Promise.all(
      (differing.length > 0 ? formers : []).map((one) => afresh(subject, one, send)),
    );
    if (olds.length > 0 && !olds.some(Boolean)) continue;
    return differing
      .filter(
        (member) =>
          wasEmpty(member) ||
          olds.some((old) => old && equalJson(valueOf(old, member), valueOf(live, member))),
      )
      .map((member) => ({ member, value: valueOf(fresh, member) }));
  }
  return [];
}

/** A list with keys that was declared empty has no owner, and neither has a map with only such lists. */
function isEmptyList(value: Json | undefined): boolean {
  const inner = isObject(value) ? Object.values(value) : [];
  return equalJson(value, []) || (inner.length > 0 && inner.every(isEmptyList));
}

const specOf = (object: Resource) => ({ ...object, metadata: undefined, status: undefined });

/** What a create would give. It takes a free name, since the answer to one that exists has no object. */
async function asNew({ type, ref }: Overwriting, manifest: Resource, send: Send) {
  const name = `davit-${randomUUID().slice(0, 8)}`;
  const { namespace, labels, annotations } = manifest.metadata;
  const body = { ...withoutAllocations(manifest), metadata: { name, namespace, labels, annotations } };
  const request = { type, ref: { ...ref, name }, body, fieldManager: FIELD_MANAGER };
  return (await answerTo(send({ verb: "create", ...request }))).result;
}

/** The next best, where a quota or a policy allows no such create. */
async function inPlace({ type, ref, live }: Overwriting, manifest: Resource, send: Send) {
  const body = withValue(manifest, ["metadata"], live.metadata);
  return (await answerTo(send({ verb: "overwrite", type, ref, body, live, fieldManager: FIELD_MANAGER })))
    .result;
}

function ownedPart(value: Json, fields: Json | undefined): Json {
  const steps = stepsIn(fields);
  if (steps.length === 0) return value;
  if (isArray(value))
    return value.flatMap((item) => {
      const step = steps.find((one) => picksDeclared(one, item));
      return step ? [ownedPart(item, valueAt(fields, [step]))] : [];
    });
  const entries = steps.map(
    (step) => [step.slice(2), valueOf(value, [step]), valueAt(fields, [step])] as const,
  );
  return Object.fromEntries(
    entries.flatMap(([key, item, inner]) => (item === undefined ? [] : [[key, ownedPart(item, inner)]])),
  );
}

/** The fields of an object that its manifest lacks, in the list items that it has. */
function undeclaredIn(
  value: Json | undefined,
  declared: Json | undefined,
  shape: Json | undefined,
  at: Member,
): Member[] {
  if (value === undefined) return [];
  if (declared === undefined) return [at];
  const steps = isObject(value)
    ? Object.keys(value).map((key) => `f:${key}`)
    : stepsIn(shape).filter((step) => valueOf(declared, [step]) !== undefined);
  // What is taken whole is defaulted anew by every apply.
  return (shape === undefined || stepsIn(shape).length > 0 ? steps : []).flatMap((step) =>
    undeclaredIn(valueOf(value, [step]), valueOf(declared, [step]), valueAt(shape, [step]), [...at, step]),
  );
}

function differences(member: Member, next: Resource, fresh: Resource): Member[] {
  const [kept, given] = [valueOf(next, member), valueOf(fresh, member)];
  if (equalJson(kept, given)) return [];
  if (!isObject(kept) || !isObject(given)) return [member];
  return Object.keys(kept).flatMap((key) => differences([...member, `f:${key}`], next, fresh));
}
