import { formatPath } from "@davit/core";
import { load } from "js-yaml";
import { readPolicy } from "../src/index.ts";

export const HEADER = { apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config" };

/** Its sources name the field that was located, in place of a line. */
const manifest = (resource) => ({
  resource,
  source: { file: "document" },
  locate: (path) => ({ file: formatPath(path) }),
});

export const config = (body) => ({
  ...HEADER,
  metadata: { name: "" },
  ...(typeof body === "string" ? load(body) : body),
});
export const read = (...resources) => readPolicy(resources.map(manifest));

export const object = (metadata = {}, fields = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop", ...metadata },
  ...fields,
});

export const annotated = (annotations, fields) => object({ annotations }, fields);

export const embedded = (text) =>
  object(
    { labels: { "kapp.k14s.io/config": "" } },
    { apiVersion: "v1", kind: "ConfigMap", data: { "config.yml": text } },
  );

export const lines = (problems) =>
  problems.map(({ source, message, hint }) => `${source.file}: ${message} ${hint}`);
export const ALL = "resourceMatchers: [{allMatcher: {}}]";
