import { type FieldPath, isObject, type Json, type Resource, stringAt, valueAt } from "@davit/core";
import { CORE_SCHEMA, load, mergeTag, YAMLException } from "js-yaml";
import type { Policy } from "../policy.ts";
import type { Report } from "../problems/findings.ts";
import { escapeControls, quote } from "../problems/messages.ts";
import { Field } from "./field.ts";
import { readSections } from "./sections.ts";

const API_VERSION = "davit.dev/v1";
/** Both names take the same sections. */
const API_VERSIONS: ReadonlySet<unknown> = new Set([API_VERSION, "kapp.k14s.io/v1alpha1"]);
const LABEL = "kapp.k14s.io/config";
const EMBEDDED: FieldPath = ["data", "config.yml"];

/** Whether a document configures the deploy. It needs no name, and is never sent to the cluster. */
export function isConfigDocument(apiVersion: string, kind: string): boolean {
  return API_VERSIONS.has(apiVersion) && kind === "Config";
}

/** The Config that a document is, or that it holds as a labelled ConfigMap. */
export function readConfig(resource: Resource, report: Report): Partial<Policy> | undefined {
  const { apiVersion, kind } = resource;
  if (isConfigDocument(apiVersion, kind)) return readBounded(resource, report);
  if (API_VERSIONS.has(apiVersion)) {
    report(["kind"], { message: `${apiVersion} has no kind ${quote(kind)}.`, hint: "Did you mean Config?" });
    return undefined;
  }
  const label = ["metadata", "labels", LABEL];
  if (valueAt(resource, label) === undefined) return undefined;
  const text = apiVersion === "v1" && kind === "ConfigMap" ? stringAt(resource, EMBEDDED) : undefined;
  if (text !== undefined) return readEmbedded(text, (_path, fault) => report(EMBEDDED, fault));
  report(label, {
    message: `The label ${LABEL} belongs on a ConfigMap with the key config.yml.`,
    hint: "Put the Config under that key, or remove the label.",
  });
  return undefined;
}

function readEmbedded(text: string, report: Report): Partial<Policy> | undefined {
  let config: Json | undefined;
  try {
    config = load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }) as Json | undefined;
  } catch (error) {
    const { reason, mark } =
      error instanceof YAMLException ? error : { reason: String(error), mark: undefined };
    report([], {
      code: "SYNTAX",
      message: `config.yml is not one valid YAML document: ${escapeControls(reason)}.`,
      hint: mark ? `Fix line ${mark.line + 1} of config.yml.` : "Put exactly one Config in it.",
    });
    return undefined;
  }
  if (isObject(config) && API_VERSIONS.has(config.apiVersion) && config.kind === "Config") {
    return readBounded(config, report);
  }
  report([], {
    message: "config.yml does not hold a Config.",
    hint: `Give it apiVersion ${API_VERSION} and kind Config.`,
  });
  return undefined;
}

const MAX_DEPTH = 64;
const MAX_VALUES = 20_000;

/** Readers and matchers recurse, and aliases can make a short text a huge value, so the size is checked first. */
function readBounded(config: Json, report: Report): Partial<Policy> | undefined {
  let level: readonly (Json | undefined)[] = [config];
  let count = 0;
  for (let depth = 0; level.length > 0; depth++) {
    const next: (Json | undefined)[] = [];
    for (const value of level) {
      const children = typeof value === "object" && value !== null ? Object.values(value) : [];
      count += children.length;
      if (count > MAX_VALUES || depth > MAX_DEPTH) {
        report([], {
          code: "LIMIT_EXCEEDED",
          message: `The Config has more than ${count > MAX_VALUES ? `${MAX_VALUES} values` : `${MAX_DEPTH} levels`}.`,
          hint: "Simplify it, or split it into several Configs.",
        });
        return undefined;
      }
      next.push(...children);
    }
    level = next;
  }
  return readSections(new Field(config, [], report));
}
