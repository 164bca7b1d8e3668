import { CATEGORIES, type Category } from "./app.ts";
import {
  itsAccount,
  itsAggregatedApi,
  itsBackend,
  itsClaims,
  itsConverter,
  itsDefinition,
  itsInterceptors,
  itsNamespace,
  type Link,
  withinReach,
} from "./links.ts";
import type { OrderRule } from "./node.ts";

/** A user's rule with the objects that carry it, over the built-in groups. */
export interface BuiltInRule extends Pick<OrderRule, "operation" | "position"> {
  readonly subjects: readonly Category[];
  readonly groups: readonly Category[];
  readonly only?: Link;
  /** Deletes follow an apply rule in reverse, unless it is one-way. */
  readonly oneWay?: true;
}

const applyAfter = { operation: "apply", position: "after" } as const;
const deleteBefore = { operation: "delete", position: "before" } as const;
const deleteAfter = { operation: "delete", position: "after" } as const;

const allBut = (...except: Category[]) => CATEGORIES.filter((category) => !except.includes(category));
const USERS: readonly Category[] = ["workloads", "custom"];
const BACKENDS: readonly Category[] = ["services", "workloads"];

/** Without these the server refuses the request, so they outrank a user's rule that may give way. */
export const ESSENTIAL_RULES: readonly BuiltInRule[] = [
  { subjects: allBut("namespaces"), ...applyAfter, groups: ["namespaces"], only: itsNamespace },
  { subjects: ["custom"], ...applyAfter, groups: ["crds"], only: itsDefinition },
  { subjects: ["custom"], ...applyAfter, groups: ["apiServices"], only: itsAggregatedApi },
];

/**
 * Strongest first. Every edge waits for readiness, so a rule for a whole group is safe only if its members are
 * ready at once. That is why nothing waits for Services, claims or workloads at large.
 */
export const ADVISORY_RULES: readonly BuiltInRule[] = [
  { subjects: ["namespaces"], ...deleteAfter, groups: allBut("namespaces") },
  // A webhook that fails closed would block every later delete once its backend is gone.
  { subjects: ["webhooks"], ...deleteBefore, groups: allBut("webhooks") },
  // Finalizers need their operator, wherever it runs. Deleting a CRD finalizes the instances that remain.
  { subjects: ["custom", "crds"], ...deleteBefore, groups: ["workloads"] },
  { subjects: ["crds"], ...deleteBefore, groups: BACKENDS, only: itsBackend },
  { subjects: ["custom"], ...deleteBefore, groups: ["accounts", "config", "services"] },
  // A claim does not go while any pod mounts it.
  { subjects: ["claims"], ...deleteAfter, groups: USERS },

  { subjects: ["webhooks", "apiServices"], ...applyAfter, groups: BACKENDS, only: itsBackend },
  { subjects: ["custom"], ...applyAfter, groups: BACKENDS, only: itsConverter },
  { subjects: ["custom"], ...applyAfter, groups: ["webhooks"], only: itsInterceptors, oneWay: true },
  { subjects: ["bindings"], ...applyAfter, groups: ["roles"] },
  { subjects: ["config"], ...applyAfter, groups: ["accounts"], only: itsAccount },
  { subjects: ["claims"], ...applyAfter, groups: ["storage"] },
  { subjects: USERS, ...applyAfter, groups: ["accounts", "config", "limits"], only: withinReach },
  { subjects: USERS, ...applyAfter, groups: ["roles", "bindings", "podClasses", "storage"] },
  { subjects: USERS, ...applyAfter, groups: ["claims"], only: itsClaims },
  // A controller that starts before its CRDs crashes and backs off.
  { subjects: ["workloads"], ...applyAfter, groups: ["crds"], oneWay: true },
];
