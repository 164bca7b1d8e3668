import { arrayAt, equalJson, firstFew, groupBy, type Json, kindKey, stringAt, valueAt } from "@davit/core";
import { describeFields, type FieldDescription } from "@davit/diff";
import type { Write } from "../model/change.ts";
import { NAMESPACE } from "../model/kinds.ts";
import { newPrivileges } from "./privileges.ts";
import { listed, type WriteRule } from "./rule.ts";

/** What a user or a pod may do, and could not before. */
export const widensRights: WriteRule = (write, fields) => {
  const { ref } = write;
  const where = (widens: (field: FieldDescription) => boolean) =>
    listed((write.op === "create" ? firstFields(write) : fields).filter(widens));
  if (ref.group === "rbac.authorization.k8s.io")
    return ref.kind.endsWith("Binding")
      ? newSubjects(write)
      : [newGrants(write), where(isAggregation)].filter(Boolean).join(", ") || undefined;
  if (kindKey(ref) === NAMESPACE) return where(lowersPodSecurity);
  if (kindKey(ref) === "ServiceAccount")
    return where((field) => isCloudIdentity(field) || mountsToken(field));
  if (kindKey(ref) === "Secret") return newToken(write);
  return newPrivileges(write);
};

/** The fields by which a new object gives rights, as if they were added to it. */
function firstFields(write: Write): FieldDescription[] {
  if (isNewHook(write)) return [];
  const fields = [["metadata", "labels"], ["metadata", "annotations"], ["aggregationRule"]].flatMap(
    (path) => {
      const after = valueAt(write.diff.after, path);
      return after === undefined ? [] : [{ path, op: "add" as const, after }];
    },
  );
  return describeFields({ ...write.diff, fields });
}

const isAggregation = ({ path, op }: FieldDescription) =>
  op !== "remove" && (path[0] === "aggregationRule" || String(path[2]).includes("aggregate-to-"));

/** Without the label the cluster's default holds, which is mostly `privileged`. */
const LEVELS: readonly unknown[] = ["privileged", undefined, "baseline", "restricted"];

const lowersPodSecurity = ({ path, before, after }: FieldDescription) =>
  path[2] === "pod-security.kubernetes.io/enforce" && LEVELS.indexOf(after) < LEVELS.indexOf(before);

const isCloudIdentity = ({ path, after }: FieldDescription) =>
  after !== undefined && /\/(role-arn|gcp-service-account|client-id)$/.test(String(path[2]));

const mountsToken = ({ name, before }: FieldDescription) =>
  name === "automountServiceAccountToken" && before === false;

function newToken({ op, diff: { after } }: Write): string | undefined {
  if (op !== "create" || after?.type !== "kubernetes.io/service-account-token") return undefined;
  const account = stringAt(after, ["metadata", "annotations", "kubernetes.io/service-account.name"]);
  return `new, a token of ServiceAccount/${account} that never expires`;
}

// A hook is created anew in each run, so there is nothing to compare it with. Only what no hook should need counts.
const isNewHook = ({ op, hook }: Write) => op === "create" && hook !== undefined;
const UNBOUNDED = /^(\*|escalate|bind|impersonate)$/;
const BUILT_IN_ROLE = /^ClusterRole\/(cluster-admin|admin|edit|system:.*)$/;

const texts = (rule: Json, key: string) => arrayAt(rule, [key]).map(String);

function newGrants(write: Write): string | undefined {
  const { before, after } = write.diff;
  const old = arrayAt(before, ["rules"]);
  const added = arrayAt(after, ["rules"])
    .filter((rule) => !old.some((known) => equalJson(known, rule)))
    .flatMap(grantsOf)
    .filter((grant) => !old.some((rule) => allows(rule, grant)))
    .filter(({ verb, resource }) => !isNewHook(write) || UNBOUNDED.test(verb) || resource === "*");
  if (
    added.some(
      ({ verb, group, resource, name }) => !name && [verb, group, resource].every((part) => part === "*"),
    )
  )
    return "now allows everything: every verb on all resources";
  const verbs = [...groupBy(added, targetOf)].map(([target, same]) => ({
    target,
    verbs: [...new Set(same.map(({ verb }) => verb))].join("/"),
  }));
  const rank = ({ target, verbs: own }: (typeof verbs)[number]) =>
    Number(/\*|^secrets|\/exec|escalate|bind|impersonate/.test(`${target} ${own}`));
  const clauses = verbs
    .sort((left, right) => rank(right) - rank(left))
    .map(
      (one) =>
        `${one.verbs.replace("*", "every verb")} on ${one.target.replace(/^\*(\.\*)?/, "all resources")}`,
    );
  return clauses.length > 0 ? `now allows ${firstFew(clauses, 4)}` : undefined;
}

interface Grant {
  readonly verb: string;
  /** A URL has none. */
  readonly group?: string;
  readonly resource: string;
  readonly name?: string;
}

const targetOf = ({ resource, group, name }: Grant) =>
  `${resource}${group ? `.${group}` : ""}${name ? ` ${name}` : ""}`;

function grantsOf(rule: Json): Grant[] {
  const names = texts(rule, "resourceNames");
  const targets = [
    ...texts(rule, "nonResourceURLs").map((resource) => ({ resource })),
    ...texts(rule, "apiGroups").flatMap((group) =>
      texts(rule, "resources").flatMap((resource) =>
        (names.length > 0 ? names : [undefined]).map((name) => ({ group, resource, name })),
      ),
    ),
  ];
  return targets.flatMap((target) => texts(rule, "verbs").map((verb) => ({ verb, ...target })));
}

function allows(rule: Json, { verb, group, resource, name }: Grant): boolean {
  const has = (key: string, value: string) => texts(rule, key).some((one) => one === "*" || one === value);
  if (group === undefined) return has("verbs", verb) && has("nonResourceURLs", resource);
  const names = texts(rule, "resourceNames");
  return (
    has("verbs", verb) &&
    has("apiGroups", group) &&
    has("resources", resource) &&
    (names.length === 0 || names.includes(name ?? ""))
  );
}

/** Only a few subjects are named, and `Group/system:unauthenticated` must be one of them. */
const reachOf = (subject: string) =>
  Number(/^(Group|User)\/system:/.test(subject)) * 2 + Number(subject.startsWith("Group/"));

function newSubjects(write: Write): string | undefined {
  const { before, after } = write.diff;
  const nameOf = (part: Json | undefined) => {
    const [kind, name, namespace] = ["kind", "name", "namespace"].map((key) => stringAt(part, [key]));
    return `${kind}/${name}${namespace ? ` (${namespace})` : ""}`;
  };
  const role = nameOf(after?.roleRef);
  const known = new Set(nameOf(before?.roleRef) === role ? arrayAt(before, ["subjects"]).map(nameOf) : []);
  const added = arrayAt(after, ["subjects"])
    .map(nameOf)
    .filter((subject) => !known.has(subject))
    .sort((left, right) => reachOf(right) - reachOf(left));
  return added.length === 0 || (isNewHook(write) && !BUILT_IN_ROLE.test(role))
    ? undefined
    : `gives ${role} to ${firstFew(added, 3)}`;
}
