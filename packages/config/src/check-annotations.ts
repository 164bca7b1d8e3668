import type { Ref, Resource } from "@davit/core";
import {
  CHANGE_GROUP,
  CHANGE_RULE,
  DELETE_STRATEGY,
  DEPENDS_ON,
  DISABLE_BUILT_IN_RULES,
  DISABLE_WAIT,
  KEEP,
  keysAt,
  parseDependsOn,
  RECREATE,
  textAt,
  WAIT,
  withoutSuffix,
} from "./annotations.ts";
import { emptyPlaceholders, groupFault, parseChangeRule } from "./change-rules.ts";
import type { Fault, Report } from "./findings.ts";
import { unfilledOrder } from "./object-policy.ts";
import type { Policy } from "./policy.ts";
import { UNHEEDED_ANNOTATIONS, UNSUPPORTED_ANNOTATIONS, unsupported } from "./unsupported.ts";
import { nearest, quote, suggest } from "./words.ts";

interface Context {
  readonly policy: Policy;
  readonly isInInput: (ref: Ref) => boolean;
  readonly report: Report;
}

type Check = (value: string, key: string, context: Context) => readonly (Fault | undefined)[];

const anyValue: Check = () => [];

const oneOf =
  (...allowed: string[]): Check =>
  (value, key) =>
    allowed.includes(value)
      ? []
      : [{ message: `${key} cannot be ${quote(value)}.`, hint: `Use ${allowed.map(quote).join(" or ")}.` }];

const checkKeep: Check = (value) =>
  /^(?:no|off|0|disabled)$/i.test(value)
    ? [
        {
          message: `${KEEP}: ${quote(value)} keeps the object.`,
          hint: 'Only "false" lets it go.',
          warning: true,
        },
      ]
    : [];

const checkDependsOn: Check = (value, _key, { isInInput }) =>
  parseDependsOn(value).map(({ text, ref }) => {
    if (!ref) {
      const hint = "Write GROUP/KIND/NAME or GROUP/namespaces/NAMESPACE/KIND/NAME; the core group is empty.";
      return { message: `${quote(text)} does not name an object to depend on.`, hint };
    }
    if (isInInput(ref)) return undefined;
    const message = `The dependency ${quote(text)} is not in the input, so nothing waits for it.`;
    return { message, hint: "Check its spelling, or deploy it first.", warning: true };
  });

/** They switch off or record things that davit never does, or are read by a default rule. */
const HARMLESS = [
  "disable-original",
  "disable-default-ownership-label-rules",
  "disable-default-label-scoping-rules",
  "disable-label-scoping",
  "disable-associated-resources-wait",
  "disable-default-secretgen-rebase-rules",
  "identity",
  "original",
  "original-diff",
  "original-diff-full",
  "original-diff-md5",
  "last-renewed-time",
];

const CHECKS = new Map<string, Check>([
  [KEEP, checkKeep],
  [RECREATE, oneOf("true", "false")],
  [WAIT, oneOf("true", "false")],
  [DEPENDS_ON, checkDependsOn],
  [CHANGE_GROUP, (value) => [groupFault(value)]],
  [CHANGE_RULE, (value) => [parseChangeRule(value).fault]],
  [DELETE_STRATEGY, oneOf("orphan", "")],
  [DISABLE_WAIT, anyValue],
  [DISABLE_BUILT_IN_RULES, anyValue],
  ...HARMLESS.map((name) => [`kapp.k14s.io/${name}`, anyValue] as const),
]);

const OURS = [KEEP, RECREATE, WAIT];

/** Two typos leave a third of our prefix intact. Testing for that spares most keys the edit distance. */
const PREFIX_THIRD = /dav|it\.|dev\//i;

export function checkAnnotations(resource: Resource, context: Context): void {
  const { report } = context;
  for (const key of keysAt(resource, "annotations")) {
    const value = textAt(resource, "annotations", key) ?? "";
    const faults = CHECKS.get(withoutSuffix(key))?.(value, key, context) ?? [keyFault(key, value)];
    for (const fault of faults) if (fault) report(["metadata", "annotations", key], fault);
  }

  for (const key of OURS.filter((ours) => textAt(resource, "labels", ours) !== undefined)) {
    const fault = {
      message: `${key} is an annotation, not a label.`,
      hint: "Move it to metadata.annotations.",
    };
    report(["metadata", "labels", key], fault);
  }

  const { groups, rules } = unfilledOrder(resource, context.policy);
  for (const group of new Set([...groups, ...rules.map((rule) => rule.group)])) {
    // The namespace may still come from the command line.
    const empty = emptyPlaceholders(group, resource).find((name) => name !== "{namespace}");
    if (empty === undefined) continue;
    report(["metadata", "annotations"], {
      message: `This object has no ${empty} for the change group ${quote(group)}.`,
      hint: "Remove the placeholder, or keep the annotation or binding away from this object.",
    });
  }
}

/** For an annotation that davit does not act on. */
function keyFault(key: string, value: string): Fault | undefined {
  const refused = UNSUPPORTED_ANNOTATIONS.get(withoutSuffix(key));
  if (refused) {
    return refused.unlessEmpty && value === "" ? undefined : unsupported(withoutSuffix(key), refused.instead);
  }
  if (UNHEEDED_ANNOTATIONS.includes(key)) {
    const message = `${key} does not change how davit applies an object.`;
    return { message, hint: "Check that it is right to apply this object like any other.", warning: true };
  }
  // A mistyped keep is an accident in waiting, so a slip in the prefix counts too.
  if (/^davit(?:[./]|$)/i.test(key) || (PREFIX_THIRD.test(key) && nearest(key, OURS))) {
    const meant = OURS.find((ours) => ours.split("/")[1] === key.split(/[./]/).at(-1)?.toLowerCase());
    return { message: `${quote(key)} is not an annotation of davit.`, hint: suggest(meant ?? key, OURS) };
  }
  if (!key.startsWith("kapp.k14s.io/")) return undefined;
  const message = `${quote(key)} is not a known annotation of kapp.`;
  const meant = nearest(key, [...CHECKS.keys(), ...UNSUPPORTED_ANNOTATIONS.keys()]);
  return meant
    ? { message, hint: `Did you mean ${meant}?` }
    : { message, hint: "It has no effect.", warning: true };
}
