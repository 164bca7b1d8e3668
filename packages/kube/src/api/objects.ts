import {
  arrayAt,
  invalidOption,
  type Json,
  numberAt,
  type Resource,
  stringAt,
  stringifyJson,
  valueAt,
} from "@davit/core";
import type { Cluster, RequestOptions, Target, WriteOptions } from "../cluster.ts";
import { ApiError } from "../requests/api-error.ts";
import type { Client } from "../requests/client.ts";
import type { Call } from "../requests/sender.ts";
import { asResource, encodeForApply } from "./encoding.ts";
import { objectPath, parentPath, withQuery } from "./paths.ts";
import type { SeenSecrets } from "./seen-secrets.ts";

const JSON_BODY = { "content-type": "application/json" };
const AS_TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1, application/json";
const PATCH_TYPES = { merge: "application/merge-patch+json", json: "application/json-patch+json" };

/** The calls about one object. */
export function objectCalls(
  client: Client,
  secrets: SeenSecrets,
): Pick<Cluster, "get" | "columns" | "apply" | "create" | "replace" | "patch" | "delete"> {
  async function send(target: Target, call: Call, options: RequestOptions, sent?: Json): Promise<Resource> {
    const { signal, urgent: unlimited, beforeAttempt } = options;
    const redact = secrets.redactorFor(target, sent);
    const { json } = await client.request({ signal, unlimited, beforeAttempt, redact, ...call });
    return secrets.note(asResource(json));
  }

  return {
    async get(target, options = {}) {
      const call = { method: "GET", path: objectPath(target) } as const;
      return send(target, call, options).catch((error: unknown) => unlessAbsent(error, target));
    },

    async columns(target, { signal } = {}) {
      const path = withQuery(objectPath(target), { includeObject: "None" });
      const call = { method: "GET", path, headers: { accept: AS_TABLE }, signal } as const;
      const table = await client.request(call).then(
        ({ json }) => json,
        (error: unknown) => unlessAbsent(error, target),
      );
      return arrayAt(table, ["columnDefinitions"]).map((column, index) => ({
        name: stringAt(column, ["name"]) ?? "",
        type: stringAt(column, ["type"]) ?? "",
        description: stringAt(column, ["description"]) ?? "",
        value: valueAt(table, ["rows", 0, "cells", index]) ?? undefined,
      }));
    },

    async apply(target, resource, options) {
      const call = {
        method: "PATCH",
        path: withQuery(objectPath(target), { force: options.force, ...writeQuery(options) }),
        headers: { "content-type": "application/apply-patch+yaml" },
        body: encodeForApply(resource),
      } as const;
      return send(target, call, options, resource);
    },

    async create(target, resource, options = {}) {
      // The server cannot check the name, since the URL has none. With a generated name, a retry would create twice.
      // Access reviews are exempt: they have no name and are never stored.
      const isReview = target.type.group === "authorization.k8s.io";
      if (!isReview && (!target.name || resource.metadata.name !== target.name)) {
        throw invalidOption("The object to create must have its target's name.");
      }
      return send(target, jsonWrite("POST", parentPath(target), resource, options), options, resource);
    },

    async replace(target, resource, options = {}) {
      return send(target, jsonWrite("PUT", objectPath(target), resource, options), options, resource);
    },

    async patch(target, changes, options) {
      const write = jsonWrite("PATCH", objectPath(target), changes, options);
      const headers = { "content-type": PATCH_TYPES[options.type] };
      return send(target, { ...write, headers }, options, changes);
    },

    async delete(target, options) {
      const { uid, resourceVersion, propagation = "Background", dryRun } = options;
      // The server takes a null or missing uid for no precondition at all.
      if (typeof uid !== "string" || uid === "") throw invalidOption("A delete needs the object's uid.");
      // With a body, the server ignores the query: `?dryRun=All` would really delete.
      const body = stringifyJson({
        apiVersion: "v1",
        kind: "DeleteOptions",
        preconditions: { uid, resourceVersion },
        propagationPolicy: propagation,
        dryRun: dryRun ? ["All"] : undefined,
      });
      const call = { method: "DELETE", path: objectPath(target), headers: JSON_BODY, body } as const;
      const answer = await send(target, call, options).catch((error: unknown) => unlessAbsent(error, target));
      return answer && lingers(answer) ? answer : undefined;
    },
  };
}

/** Some kinds answer a delete with the object instead of a Status even when it is gone. */
function lingers(object: Resource): boolean {
  const { deletionTimestamp, finalizers } = object.metadata;
  if (!deletionTimestamp) return false;
  return (
    Boolean(finalizers?.length) ||
    Boolean(numberAt(object, ["metadata", "deletionGracePeriodSeconds"])) ||
    (object.apiVersion === "v1" && arrayAt(object, ["spec", "finalizers"]).length > 0)
  );
}

/** A 404 may also mean an unserved version, a missing CRD or a wrong server. None shows the object is gone. */
function unlessAbsent(error: unknown, { type, name }: Target): undefined {
  if (!(error instanceof ApiError)) throw error;
  const { status, reason, about, causes } = error.refusal;
  const isAboutTarget = about?.name === name && about.kind === type.plural;
  if (status === 404 && reason === "NotFound" && isAboutTarget && causes.length === 0) return undefined;
  throw error;
}

function writeQuery({ fieldManager, dryRun }: WriteOptions) {
  return { fieldManager, fieldValidation: "Strict", dryRun: dryRun ? "All" : undefined };
}

function jsonWrite(method: Call["method"], path: string, body: Json, options: WriteOptions): Call {
  return {
    method,
    path: withQuery(path, writeQuery(options)),
    headers: JSON_BODY,
    body: stringifyJson(body),
  };
}
