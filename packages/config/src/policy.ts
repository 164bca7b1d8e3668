import type { Matcher, PlainStep, StringMap } from "@davit/core";
import type { MaskRule } from "@davit/diff";
import type { OrderRule } from "@davit/order";
import type { RebaseRule } from "@davit/rebase";
import type { WaitRule } from "@davit/status";

/** A `precious` object is protected like a PersistentVolumeClaim. A `harmless` one is deleted without consent. */
export type Deletion = "precious" | "harmless";

/** Puts the objects that it matches in a group. The name may hold placeholders such as `{name}`. */
export interface GroupBinding {
  readonly match: Matcher;
  readonly group: string;
}

/** Gives ordering rules to the objects that it matches. Their groups may hold placeholders. */
export interface RuleBinding {
  readonly match: Matcher;
  readonly rules: readonly OrderRule[];
}

/** A place where kapp's app labels are added, such as a pod template's labels or a selector. */
export interface LabelRule {
  readonly match: Matcher;
  readonly path: readonly PlainStep[];
  /** Ownership makes the map and adds every label. Scoping adds only the app's, to a selector that is there. */
  readonly role: "ownership" | "scoping";
  /** It adds nothing to an object that exists, nor to a selector if the app does not scope them. */
  readonly isDefault: boolean;
  /** It only keeps a label that the live object has. */
  readonly neverAdds?: true;
}

/** Where objects that `match` name a versioned `target`. The path leads to the map that has `nameKey`. */
export interface ReferenceRule {
  readonly target: Matcher;
  readonly match: Matcher;
  readonly path: readonly PlainStep[];
  readonly nameKey: string;
}

/** As the annotation `davit.dev/deletion` on the objects that it matches. The last that matches counts. */
export interface DeletionRule {
  readonly match: Matcher;
  readonly deletion: Deletion;
}

export interface PreflightCheck {
  readonly name: "PermissionValidation" | "CRDUpgradeSafety";
  /** How PermissionValidation asks: about each right (`access`, the default), or for all of a namespace's `rules`. */
  readonly review?: "access" | "rules";
}

/** All that an app's Config documents say, as plain JSON. */
export interface Policy {
  readonly rebaseRules: readonly RebaseRule[];
  /** Fields that are taken out of the manifests, and so are neither compared nor sent. */
  readonly omitRules: readonly RebaseRule[];
  readonly waitRules: readonly WaitRule[];
  readonly maskRules: readonly MaskRule[];
  readonly deletionRules: readonly DeletionRule[];
  /** Objects that are never deleted, as if they were annotated so. */
  readonly keepRules: readonly { readonly match: Matcher; readonly reason: string }[];
  readonly groupBindings: readonly GroupBinding[];
  readonly ruleBindings: readonly RuleBinding[];
  /** These two come on top of the built-in ones. */
  readonly labelRules: readonly LabelRule[];
  readonly referenceRules: readonly ReferenceRule[];
  readonly additionalLabels: StringMap;
  readonly preflight: readonly PreflightCheck[];
  /** If false, hooks and local-config objects are deployed like any other object. */
  readonly hooks: boolean;
}

/** Later rules come after earlier ones. */
export function joinPolicies(parts: readonly Partial<Policy>[]): Policy {
  const ruleBindings = parts.flatMap((part) => part.ruleBindings ?? []);
  return {
    rebaseRules: parts.flatMap((part) => part.rebaseRules ?? []),
    omitRules: parts.flatMap((part) => part.omitRules ?? []),
    waitRules: parts.flatMap((part) => part.waitRules ?? []),
    maskRules: parts.flatMap((part) => part.maskRules ?? []),
    deletionRules: parts.flatMap((part) => part.deletionRules ?? []),
    keepRules: parts.flatMap((part) => part.keepRules ?? []),
    groupBindings: parts.flatMap((part) => part.groupBindings ?? []),
    // If two `ignoreIfCyclical` rules contradict each other, the later binding wins.
    ruleBindings: ruleBindings.map(({ match, rules }, priority) => ({
      match,
      rules: rules.map((rule) => (rule.priority === undefined ? rule : { ...rule, priority })),
    })),
    labelRules: parts.flatMap((part) => part.labelRules ?? []),
    referenceRules: parts.flatMap((part) => part.referenceRules ?? []),
    additionalLabels: Object.fromEntries(
      parts.flatMap((part) => Object.entries(part.additionalLabels ?? {})),
    ),
    preflight: parts.flatMap((part) => part.preflight ?? []),
    hooks: parts.every(({ hooks = true }) => hooks),
  };
}
