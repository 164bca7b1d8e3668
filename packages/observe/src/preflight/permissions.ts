import {
  arrayAt,
  clusterType,
  formatRef,
  type Json,
  kindKey,
  namespacedType,
  type Problem,
  type Ref,
  refKey,
  type Resource,
  stringAt,
  unlessForbidden,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";
import { targetOf } from "../requests.ts";
import { needsOf } from "./needs.ts";
import { inWords, type Reviewer, reviewer, type Right, rightsIn } from "./rights.ts";
import { type Written, writtenBy } from "./written.ts";

const RBAC = "rbac.authorization.k8s.io";
const ROLES = new Set([`Role.${RBAC}`, `ClusterRole.${RBAC}`]);
const BINDINGS = new Set([`RoleBinding.${RBAC}`, `ClusterRoleBinding.${RBAC}`]);

interface Context {
  readonly cluster: Cluster;
  readonly may: Reviewer;
  /** What the plan writes, by `refKey`. */
  readonly wanted: ReadonlyMap<string, Resource>;
  readonly signal?: AbortSignal;
}

/** Whether the user may make every write of the plan. */
export async function checkPermissions(
  cluster: Cluster,
  plan: Plan,
  options: { review?: "access" | "rules"; signal?: AbortSignal },
): Promise<Problem[]> {
  const may = reviewer(cluster, options);
  const written = writtenBy(plan);
  const wanted = new Map(written.map(({ ref, desired }) => [refKey(ref), desired]));
  const context = { cluster, may, wanted, signal: options.signal };
  const problems = await Promise.all([
    ...needsOf(plan).map(async ({ purpose, rights, ref, source }): Promise<Problem[]> => {
      const lacking = await lackingOf(rights, may);
      if (lacking.length === 0) return [];
      const message = `Cannot ${purpose}: you may not ${inWords(lacking)}.`;
      return [{ code: "PREFLIGHT", message, hint: "Grant that, or run as a user who has it.", ref, source }];
    }),
    ...written.filter(({ ref }) => ROLES.has(kindKey(ref))).map((role) => checkRole(role, context)),
    ...written
      .filter(({ ref }) => BINDINGS.has(kindKey(ref)))
      .map((binding) => checkBinding(binding, context)),
  ]);
  return problems.flat();
}

async function lackingOf(rights: readonly Right[], may: Reviewer): Promise<Right[]> {
  const allowed = await Promise.all(rights.map(may));
  return rights.filter((_, index) => !allowed[index]);
}

function denied({ ref, source }: Written, message: string, hint: string): Problem[] {
  return [{ code: "PREFLIGHT", message, hint, ref, source }];
}

const pluralOf = ({ kind }: Ref) => `${kind.toLowerCase()}s`;

/** Nobody may write a role with more than they have, unless they may `escalate` it. */
async function checkRole(written: Written, { may }: Context): Promise<Problem[]> {
  const { ref, desired, isValidated } = written;
  const { namespace, name } = ref;
  const escalate = { verb: "escalate", group: RBAC, resource: pluralOf(ref), namespace, name };
  if (isValidated || (await may(escalate))) return [];
  // An aggregated role can come to hold anything.
  const rules = valueAt(desired, ["aggregationRule"]) == null ? arrayAt(desired, ["rules"]) : EVERYTHING;
  const lacking = await lackingOf(rightsIn(rules, namespace), may);
  if (lacking.length === 0) return [];
  const message = `${formatRef(ref)} grants what you may not do yourself: ${inWords(lacking)}.`;
  const hint = `Narrow its rules, or get those rights or the right to ${inWords([escalate])}.`;
  return denied(written, message, hint);
}

const EVERYTHING = [
  { verbs: ["*"], apiGroups: ["*"], resources: ["*"] },
  { verbs: ["*"], nonResourceURLs: ["*"] },
];

/** Nobody may bind a role with more than they have, unless they may `bind` it. */
async function checkBinding(written: Written, context: Context): Promise<Problem[]> {
  const { ref, desired, isValidated } = written;
  const [kind = "", name = ""] = ["kind", "name"].map((field) => stringAt(desired, ["roleRef", field]));
  const role = { group: RBAC, kind, name, namespace: kind === "Role" ? ref.namespace : "" };
  const bind = { verb: "bind", group: RBAC, resource: pluralOf(role), namespace: ref.namespace, name };
  // A dry run has tested it against the live role.
  if (isValidated && !context.wanted.has(refKey(role))) return [];
  // The server says best what is wrong with a malformed roleRef.
  if (!ROLES.has(kindKey(role)) || name === "" || (await context.may(bind))) return [];
  const refuse = (message: string, remedy: string) =>
    denied(written, message, `${remedy}, or get the right to ${inWords([bind])}.`);
  const rules = await rulesOf(role, context);
  if (rules === "absent")
    return refuse(`${formatRef(ref)} binds ${formatRef(role)}, which does not exist.`, "Add the role");
  if (rules === "forbidden") {
    return refuse(
      `Cannot tell what ${formatRef(ref)} grants: you may not read ${formatRef(role)}.`,
      "Get the right to read it",
    );
  }
  const lacking = await lackingOf(rightsIn(rules, ref.namespace), context.may);
  if (lacking.length === 0) return [];
  return refuse(
    `${formatRef(ref)} grants what you may not do yourself: ${inWords(lacking)}.`,
    "Bind a narrower role",
  );
}

async function rulesOf(
  role: Ref,
  { cluster, wanted, signal }: Context,
): Promise<readonly Json[] | "absent" | "forbidden"> {
  const planned = wanted.get(refKey(role));
  if (planned) return arrayAt(planned, ["rules"]);
  const type = (role.kind === "Role" ? namespacedType : clusterType)(RBAC, role.kind);
  const read = cluster.get(targetOf({ type, ref: role }), { signal });
  return (
    (await unlessForbidden(read.then((live) => (live ? arrayAt(live, ["rules"]) : "absent")))) ?? "forbidden"
  );
}
