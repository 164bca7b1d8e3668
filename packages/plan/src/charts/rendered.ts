import { treatmentOf } from "@davit/config";
import {
  groupBy,
  kindKey,
  kindOf,
  type Manifest,
  type Ref,
  refKey,
  refOf,
  type Resource,
  type Served,
  splitApiVersion,
  typeLookup,
} from "@davit/core";
import { CONFIG_KINDS } from "../guard/references.ts";
import { normalize } from "../input/normalize.ts";
import { type AppInput, namespaceFor } from "../input/wanted.ts";
import { markOf } from "../model/mark.ts";
import type { Port } from "../model/port.ts";
import type { AppRecord, Snapshot } from "../model/record.ts";
import { checksumsIn } from "./checksums.ts";
import { differences, type Field } from "./fields.ts";
import { fill, type Patterns } from "./pattern.ts";

/** One object of a chart, with its other versions. */
export interface Rendered {
  readonly manifest: Manifest;
  /** If its name is generated, this has the name that it got before. */
  readonly ref: Ref;
  readonly fields: readonly Field[];
  /** The other render has nothing like it. */
  readonly isErratic: boolean;
  readonly isHook: boolean;
  readonly isLookedUp: boolean;
  readonly asInstalled?: Resource;
  readonly live?: Resource;
  /** In the last good revision. */
  readonly previous?: Resource;
}

const idOf = (resource: Resource) =>
  `${kindOf(resource)}/${resource.metadata.namespace ?? ""}/${resource.metadata.name}`;

/** Finds each manifest's twin in another render: by its name, or else by its turn among those of its kind. */
function twinsIn(
  first: readonly Manifest[],
  other: readonly Manifest[],
): (resource: Resource) => Resource | undefined {
  const resources = other.map(({ resource }) => resource);
  const [byId, ids] = [groupBy(resources, idOf), new Set(first.map(({ resource }) => idOf(resource)))];
  const renamed = groupBy(
    resources.filter((one) => !ids.has(idOf(one))),
    kindOf,
  );
  return (resource) => {
    const twin = (byId.get(idOf(resource)) ?? renamed.get(kindOf(resource)))?.shift();
    return twin && normalize(twin);
  };
}

interface Known {
  readonly record: AppRecord;
  readonly previous: Snapshot | undefined;
  readonly served: Served;
  readonly patterns: Patterns;
  /** What may not be read is passed over, for a plan that cannot be applied. */
  readonly approximate?: boolean;
}

/** Compares the renders, and reads the live objects that generated values may have a part in. */
export async function readRendered(
  input: AppInput,
  { record, previous, served, patterns, approximate }: Known,
  port: Port,
): Promise<Rendered[]> {
  const { manifests: own = [], second, asInstalled = [], lookedUp = [] } = input.chart ?? {};
  const [twinOf, installedOf, typeOf] = [
    twinsIn(own, second ?? []),
    twinsIn(own, asInstalled),
    typeLookup(served),
  ];
  const found = new Set(lookedUp.map(refKey));
  const before = [...(previous?.resources ?? []), ...(previous?.hooks ?? [])];
  const stored = new Map(before.map((resource) => [refKey(refOf(resource)), resource]));
  const fixedNames = new Set(own.map(({ resource }) => `${kindOf(resource)}/${resource.metadata.name}`));
  const earlier = [...before.map(refOf), ...record.entries.filter(({ held }) => !held).map(({ ref }) => ref)];

  const objects = own.map((manifest) => {
    const resource = normalize(manifest.resource);
    const twin = second ? twinOf(manifest.resource) : resource;
    const fields = twin ? differences(resource, twin, patterns) : [];
    const type = typeOf(refOf(resource), splitApiVersion(resource.apiVersion).version);
    const given = {
      ...refOf(resource),
      namespace: type?.namespaced === false ? "" : (namespaceFor(resource, input) ?? ""),
    };
    const { pattern } = fields.find(({ path }) => path.join() === "metadata,name") ?? {};
    const shape =
      pattern &&
      new RegExp(
        `^${fill(pattern, ({ first }) => (/^\d+$/.test(first) ? "\\d+" : "\0".repeat(first.length)))
          .replaceAll(".", "\\.")
          .replaceAll("\0", ".")}$`,
      );
    const former =
      shape &&
      earlier.find(
        (one) =>
          kindKey(one) === kindKey(given) &&
          one.namespace === given.namespace &&
          shape.test(one.name) &&
          !fixedNames.has(`${kindKey(one)}/${one.name}`),
      );
    if (former) fixedNames.add(`${kindKey(former)}/${former.name}`);
    const ref = former ?? given;
    const object: Rendered = {
      manifest: { ...manifest, resource },
      ref,
      fields,
      isErratic: !twin || fields.some(({ isErratic }) => isErratic),
      isHook: treatmentOf(resource).hook !== undefined,
      isLookedUp: found.has(refKey(ref)),
      asInstalled: installedOf(manifest.resource),
      previous: stored.get(refKey(ref)),
    };
    return { object, type };
  });

  const hasChecksums = objects.some(({ object }) => checksumsIn(object).length > 0);
  const queries = objects.flatMap(({ object, type }) => {
    const { ref, fields, isLookedUp } = object;
    const isNeeded =
      fields.length > 0 ||
      isLookedUp ||
      (hasChecksums && (CONFIG_KINDS.has(ref.kind) || checksumsIn(object).length > 0));
    return type && isNeeded ? { ref, plural: type.plural, version: type.version, recorded: false } : [];
  });
  const live = await port.read(queries, { served, marks: [markOf(record.app)], partial: approximate });
  return objects.map(({ object }) => ({ ...object, live: live.get(refKey(object.ref)) ?? undefined }));
}
