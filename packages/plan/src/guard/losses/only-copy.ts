import {
  equalJson,
  firstFew,
  isSecret,
  kindOf,
  type ManagedFields,
  objectAt,
  type Resource,
  stringAt,
  valueAt,
} from "@davit/core";
import { appliedFields, REPLACE_MANAGER, UNDO_MANAGER } from "../../model/mark.ts";
import type { Candidate } from "../gate.ts";
import { type DeleteCheck, hold } from "../hold.ts";
import { isNamespaceDefault } from "../namespace-defaults.ts";
import { CONFIG_KINDS } from "../references.ts";

const FIELDS = ["data", "binaryData"];

/** Data that something makes again. A row holds for the keys that it names, where all that it gives is true. */
interface Remade {
  readonly manager?: RegExp;
  readonly type?: string;
  /** The key of an annotation or label on the object. */
  readonly marked?: string;
  readonly keys?: RegExp;
}

const REMADE: readonly Remade[] = [
  { type: "kubernetes.io/service-account-token", keys: /^(?:token|namespace|(?:service-)?ca\.crt)$/ },
  { manager: /^kube-controller-manager$/ },
  { manager: /^(?:cert-manager|trust-manager)/ },
  { marked: "cert-manager.io/certificate-name", keys: /^(?:(?:tls|ca)\.(?:crt|key)|\w+store\.(?:jks|p12))$/ },
  { manager: /^(?:external-secrets$|externalsecrets\.external-secrets\.io\/)/ },
  { marked: "secretgen.carvel.dev/image-pull-secret", keys: /^\.dockerconfigjson$/ },
  { marked: "service.beta.openshift.io/inject-cabundle", keys: /^service-ca\.crt$/ },
  { marked: "config.openshift.io/inject-trusted-cabundle", keys: /^ca-bundle\.crt$/ },
  { marked: "reflector.v1.k8s.emberstack.com/reflects" },
  { marked: "replicator.v1.mittwald.de/replicate-from" },
];

/**
 * A Secret's or ConfigMap's value that no manifest had is lost if the object goes, or if its next form lacks the key or
 * leaves it blank. A manifest that gives the key another value is asking for just that.
 */
export const onlyCopy: DeleteCheck = (candidate) => {
  const { entry, live, next } = candidate;
  if (!CONFIG_KINDS.has(kindOf(live)) || isNamespaceDefault(entry.ref) || entry.inherited) return undefined;
  // A Secret that an earlier deployer applied was often piped into it, so a placeholder never replaces its values.
  const isEmptied = Object.values(objectAt(next, ["data"])).every((value) => !value);
  const judged = (key: string) =>
    next && isSecret(live) && (isEmptied || valueAt(next, ["data", key]) === "")
      ? { ...candidate, live: candidate.original ?? live }
      : candidate;
  const lost = FIELDS.flatMap((field) =>
    Object.entries(objectAt(live, [field]))
      .filter(([key, value]) => value && !FIELDS.some((other) => valueAt(next, [other, key])))
      .filter(([key]) => !canBeMadeAgain(judged(key), field, key))
      .map(([key]) => key),
  );
  if (lost.length === 0) return undefined;
  const keys = `key${lost.length === 1 ? "" : "s"} ${firstFew(lost)}`;
  return hold("only-copy", `it has the only copy of ${keys}, which no manifest had`);
};

function canBeMadeAgain({ entry, live }: Candidate, field: string, key: string): boolean {
  const owns = ({ fieldsV1 }: ManagedFields) => valueAt(fieldsV1, [`f:${field}`, `f:${key}`]) !== undefined;
  const owners = (live.metadata.managedFields ?? []).filter(owns);
  const isDeployer = (owner: ManagedFields) =>
    owner === appliedFields(live) ||
    owner.manager === REPLACE_MANAGER ||
    entry.deployers?.includes(owner.manager ?? "") ||
    (owner.manager === UNDO_MANAGER && owns({ fieldsV1: entry.restoring }));
  const wasDeclared = owners.some(isDeployer) && !(entry.rebased && owners.length > 1);
  const { annotations, labels } = live.metadata;
  return (
    wasDeclared ||
    REMADE.some(
      ({ manager, type, marked, keys }) =>
        (!manager || owners.some((owner) => manager.test(owner.manager ?? ""))) &&
        (!type || live.type === type) &&
        (!marked || (stringAt(annotations, [marked]) ?? stringAt(labels, [marked])) !== undefined) &&
        (!keys || keys.test(key)),
    )
  );
}

/** Whether a rebase has put data into a manifest. */
export function hasRebasedData(desired: Resource, rebased: Resource): boolean {
  return (
    CONFIG_KINDS.has(kindOf(desired)) && FIELDS.some((field) => !equalJson(desired[field], rebased[field]))
  );
}
