import { findPredecessor, listLabelled } from "@davit/inventory/internal";
import { appliedFields } from "@davit/plan/internal";
import { inspect, type InspectedObject, type Resource } from "@davit/sdk";
import type { Values } from "../flags/pflag.ts";
import { existingApp, labelOf, searchOf, targetOf } from "./apps.ts";
import type { Context } from "./context.ts";
import type { APP, SEARCH } from "./flags/common.ts";

export interface Member {
  readonly live: Resource;
  /** A deploy wrote it. What a controller made only inherited the label. */
  readonly isOwned: boolean;
  /** By the app's wait rules, for an object that davit has or that descends from one. */
  readonly readiness?: InspectedObject["readiness"];
}

/** An app's live objects, whether davit has it or kapp still does. */
export async function membersOf(
  context: Context<typeof APP>,
  flags: Partial<Values<typeof SEARCH>> = {},
): Promise<Member[]> {
  const { env, signal } = context.io;
  const cluster = await context.connect();
  const target = targetOf(cluster, context.flags);
  const { name, namespace } = target;
  const app = target.selector === undefined ? await existingApp(cluster, target, signal) : undefined;
  const selector = app ? labelOf(app) : target.selector;
  const search = searchOf(cluster, flags, [namespace, ...(app?.latest?.namespaces ?? [])]);

  const isOurs = app?.holder === "davit";
  const source = { tool: "kapp" as const, name, namespace, selector: target.selector, ...search };
  const [labelled, inspection, predecessor] = await Promise.all([
    selector === undefined ? [] : listLabelled(cluster, selector, { ...search, signal }),
    isOurs ? inspect(cluster, { app: name, namespace, env, signal }) : undefined,
    isOurs ? undefined : findPredecessor(cluster, source, { signal }),
  ]);
  const recorded = inspection?.objects ?? [];
  const owned = new Set(
    [...recorded.map(({ live }) => live.metadata), ...(predecessor?.members ?? [])].map(({ uid }) => uid),
  );
  const found = [...labelled.map((live) => ({ live })), ...recorded.flatMap(family)];
  return [...new Map(found.map((object) => [object.live.metadata.uid, object]))].map(([uid, object]) => ({
    ...object,
    isOwned: owned.has(uid) || appliedFields(object.live) !== undefined,
  }));
}

function family({ live, readiness, children }: InspectedObject): Omit<Member, "isOwned">[] {
  return [{ live, readiness }, ...children.flatMap(family)];
}

const ASSOCIATION = "kapp.k14s.io/association";

/** Each member after the one that it comes from, with its depth. */
export function asTree(members: readonly Member[]): (Member & { readonly depth: number })[] {
  const byUid = new Map(members.map((member) => [member.live.metadata.uid, member]));
  const associationOf = ({ live }: Member) => live.metadata.labels?.[ASSOCIATION];
  const byAssociation = new Map(
    members.filter(({ isOwned }) => isOwned).map((member) => [associationOf(member), member]),
  );
  byAssociation.delete(undefined);
  const children = new Map<Member | undefined, Member[]>();
  for (const member of members) {
    const [owner] = (member.live.metadata.ownerReferences ?? []).flatMap(({ uid }) => byUid.get(uid) ?? []);
    const parent = member.isOwned ? undefined : (owner ?? byAssociation.get(associationOf(member)));
    children.set(parent, [...(children.get(parent) ?? []), member]);
  }
  const left = new Set(members);
  const below = (member: Member, depth: number): (Member & { depth: number })[] =>
    left.delete(member)
      ? [{ ...member, depth }, ...(children.get(member) ?? []).flatMap((child) => below(child, depth + 1))]
      : [];
  // After the roots come objects that own each other in a circle.
  return [...(children.get(undefined) ?? []), ...members].flatMap((member) => below(member, 0));
}
