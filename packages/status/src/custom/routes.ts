import { arrayAt, type Json, type Resource, stringAt, valueAt } from "@davit/core";
import { conditionsIn, describe } from "../conditions.ts";
import { awaitingController, isBehind } from "../generation.ts";
import { type Assessment, progressing, ready } from "../verdict.ts";

// Kinds that have conditions for each parent, listener or router. A false one may only mean that the parent, a backend
// or a certificate is yet to come, so none of them fails a run.

const NEEDED = new Set(["Accepted", "ResolvedRefs", "Programmed", "Admitted"]);

/** An entry for an older generation is about a parent that it has left, or is yet to be written. */
function currentOf(entries: readonly Json[], generation: number | undefined): Json[] {
  return entries.filter((entry) =>
    conditionsIn(entry).some((one) => !isBehind(one.observedGeneration, generation)),
  );
}

function objectionIn(entries: readonly Json[], nameOf: (entry: Json) => string): Assessment | undefined {
  for (const entry of entries) {
    const unmet = conditionsIn(entry).find(({ type, status }) =>
      NEEDED.has(type) ? status !== "True" : type === "Conflicted" && status === "True",
    );
    if (unmet) return progressing(`${nameOf(entry)}: ${describe(unmet)}`);
  }
  return undefined;
}

const parentName = (parent: Json | undefined) =>
  `${stringAt(parent, ["kind"]) ?? "Gateway"} ${stringAt(parent, ["name"])}`;

/** A route that names no parent is included by another. */
export function judgeRoute(live: Resource, generation: number | undefined): Assessment {
  const entries = currentOf(arrayAt(live, ["status", "parents"]), generation);
  const nameOf = (entry: Json) => parentName(valueAt(entry, ["parentRef"]));
  const keyOf = (ref?: Json) =>
    `${stringAt(ref, ["namespace"]) ?? live.metadata.namespace} ${parentName(ref)}`;
  const wanted = arrayAt(live, ["spec", "parentRefs"]);
  const heard = entries
    .filter((entry) => conditionsIn(entry).some(({ type }) => type === "Accepted"))
    .map((entry) => valueAt(entry, ["parentRef"]));
  // A parent answers for each listener that the route names, or once for all of them.
  const unheard = wanted.find((parent) => {
    const isSame = (ref?: Json) => keyOf(ref) === keyOf(parent);
    const answers = heard.filter(isSame);
    return (
      answers.length < wanted.filter(isSame).length &&
      answers.every((ref) => valueAt(ref, ["sectionName"]) ?? valueAt(ref, ["port"]))
    );
  });
  return (
    objectionIn(entries, nameOf) ??
    (unheard ? progressing(`waiting for ${parentName(unheard)} to accept it`) : ready("accepted"))
  );
}

/** A policy has no ancestor until a route leads to its target. */
export function judgePolicy(live: Resource, generation: number | undefined): Assessment {
  const all = arrayAt(live, ["status", "ancestors"]);
  const entries = currentOf(all, generation);
  if (entries.length === 0 && all.length > 0) return awaitingController();
  const nameOf = (entry: Json) => `ancestor ${stringAt(entry, ["ancestorRef", "name"])}`;
  return objectionIn(entries, nameOf) ?? ready(all.length > 0 ? "accepted" : "not in use");
}

export function judgeListeners(live: Resource, generation: number | undefined): Assessment | undefined {
  const listeners = currentOf(arrayAt(live, ["status", "listeners"]), generation);
  return objectionIn(listeners, (listener) => `listener ${stringAt(listener, ["name"])}`);
}

/** OpenShift's routers each admit a route or not, and one is enough to serve it. */
export function judgeAdmission(live: Resource): Assessment {
  const routers = arrayAt(live, ["status", "ingress"]);
  const nameOf = (router: Json) => `router ${stringAt(router, ["routerName"])}`;
  if (routers.some((router) => conditionsIn(router).length > 0 && !objectionIn([router], nameOf)))
    return ready("admitted");
  return objectionIn(routers, nameOf) ?? progressing("waiting for a router to admit it");
}
