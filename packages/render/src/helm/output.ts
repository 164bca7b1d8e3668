import {
  type ApiType,
  arrayAt,
  type Manifest,
  type Resource,
  stringAt,
  valueAt,
  withValue,
} from "@davit/core";
import { type ParseOptions, parseManifests } from "@davit/parse";

const FILE_ANNOTATION = "postrenderer.helm.sh/postrender-filename";
const MANAGED_BY = ["metadata", "labels", "app.kubernetes.io/managed-by"];
/** Helm 3 names a template in a comment, and Helm 4 does that for a file of `crds/`. */
const BEFORE_SOURCE = /^(?=---\n# Source: )/m;

/** The objects in Helm's output, as Helm would create them. Each has its template as its source. */
export function readOutput(text: string, options: Pick<ParseOptions, "nameless">) {
  const parts = text.split(BEFORE_SOURCE).map((part) => {
    const file = /^---\n# Source: (.*)/.exec(part)?.[1] ?? "<helm template>";
    return parseManifests(part, { ...options, file, repeatedKeys: "last" });
  });
  return {
    manifests: parts.flatMap(({ manifests }) => manifests).map(asHelmWould),
    // A line of the output may hold anything that the values do.
    problems: parts
      .flatMap(({ problems }) => problems)
      .map((problem) => ({ ...problem, excerpt: undefined })),
  };
}

const EVENT = /^(?:(?:pre|post)-(?:install|upgrade|rollback|delete)|test|test-success)$/i;

/** The events of a hook, if Helm does not know one of them, and so leaves the object out. */
export function unknownHook({ resource }: Manifest): string | undefined {
  const events = resource.metadata.annotations?.["helm.sh/hook"];
  return events?.split(",").some((event) => !EVENT.test(event.trim())) ? events : undefined;
}

export const isFromCrds = ({ source }: Manifest) => /^[^/]+(?:\/charts\/[^/]+)*\/crds\//.test(source.file);

function asHelmWould({ resource, source }: Manifest): Manifest {
  const { [FILE_ANNOTATION]: file = source.file, ...annotations } = resource.metadata.annotations ?? {};
  const bare = withValue(
    resource,
    ["metadata", "annotations"],
    Object.keys(annotations).length > 0 ? annotations : undefined,
  );
  const manifest = { resource: bare, source: { file } };
  const isLabelled =
    !isFromCrds(manifest) &&
    annotations["helm.sh/hook"] === undefined &&
    !resource.apiVersion.startsWith("davit.dev/");
  return isLabelled ? { ...manifest, resource: withValue(bare, MANAGED_BY, "Helm") } : manifest;
}

export function typesOf(crd: Resource): ApiType[] {
  const text = (...path: string[]) => stringAt(crd, ["spec", ...path]) ?? "";
  return arrayAt(crd, ["spec", "versions"])
    .filter((version) => valueAt(version, ["served"]) === true)
    .map((version) => ({
      group: text("group"),
      version: stringAt(version, ["name"]) ?? "",
      kind: text("names", "kind"),
      plural: text("names", "plural"),
      namespaced: text("scope") === "Namespaced",
    }));
}
