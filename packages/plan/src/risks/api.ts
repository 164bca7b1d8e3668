import { arrayAt, firstFew, type Json, kindKey, stringAt } from "@davit/core";
import { type FieldDescription, formatField } from "@davit/diff";
import { CRD } from "../model/kinds.ts";
import { listed, outsideMetadata, type WriteRule } from "./rule.ts";

// Changes to the API server's own behaviour, which reach beyond the app.

export const ADMISSION = "admissionregistration.k8s.io";

export const changesWebhook: WriteRule = ({ op, ref, diff }, fields) => {
  if (ref.group !== ADMISSION && ref.group !== "apiregistration.k8s.io") return undefined;
  return op === "create" ? newWebhook(diff.after) : listed(outsideMetadata(fields));
};

function newWebhook(configuration: Json | undefined): string {
  const webhooks = arrayAt(configuration, ["webhooks"]);
  const resources = [
    ...webhooks.flatMap((one) => arrayAt(one, ["rules"])),
    ...arrayAt(configuration, ["spec", "matchConstraints", "resourceRules"]),
  ]
    .flatMap((rule) => arrayAt(rule, ["resources"]))
    .filter((resource) => typeof resource === "string")
    .map((resource) => resource.replace(/^\*(\/\*)?$/, "all resources"));
  const blocks = webhooks.some((one) => stringAt(one, ["failurePolicy"]) !== "Ignore");
  return [
    "new",
    resources.length > 0 && `for ${firstFew([...new Set(resources)])}`,
    blocks && "and requests fail while it is down",
  ]
    .filter(Boolean)
    .join(", ");
}

export const changesCrd: WriteRule = ({ op, ref }, fields) => {
  if (kindKey(ref) !== CRD) return undefined;
  if (op === "create") return "new";
  const all = outsideMetadata(fields);
  const inSchema = all.filter(({ path }) => path.includes("openAPIV3Schema"));
  const removed = inSchema.filter(({ op: own, path }) => own === "remove" && path.at(-2) === "properties");
  const names = removed.map(({ path }) =>
    path.filter((_, index) => path[index - 1] === "properties").join("."),
  );
  const clauses = [
    ...all.filter((field) => !inSchema.includes(field)).map(formatField),
    ...(removed.length > 0 ? [`the schema loses ${firstFew([...new Set(names)], 3)}`] : []),
    ...(inSchema.length > removed.length
      ? [inSchema.every(isAdded) ? "the schema gains fields" : "the schema changes"]
      : []),
  ];
  return firstFew(clauses, 4) || undefined;
};

const isAdded = ({ op, path }: FieldDescription) => op === "add" && path.at(-2) === "properties";
