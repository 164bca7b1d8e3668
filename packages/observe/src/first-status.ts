import {
  type ApiType,
  arrayAt,
  stringAt,
  cached,
  refOf,
  type Resource,
  splitApiVersion,
  typeLookup,
} from "@davit/core";
import type { Cluster, Column } from "@davit/kube";
import { typeKey } from "@davit/plan/internal";
import type { Assessment } from "@davit/status";
import { CRDS } from "./api-types.ts";
import { unlessUnreadable } from "./pods/reads.ts";
import { targetOf } from "./requests.ts";

// A custom resource that says nothing may be one that never does, or one that its operator has yet to see. Its CRD tells:
// an author who shows a Ready or Phase column means to fill it. The server gives those columns to whoever may read the
// object, which most who deploy to one namespace may not do with a CRD.

const SHOWS_STATUS =
  /(?:^|[ _-])(?:ready|available|synced|healthy?|phase|state|status|valid|accepted|programmed|succeeded|reconciled)$/i;
const NOT_OF_STATUS = /JSONPath format\): *\.(?:spec|metadata)/;

/** Turns a verdict that rests on silence into a wait, if a column of the kind is yet to be filled. */
export function statusAwaiter(cluster: Cluster, signal?: AbortSignal) {
  const kinds = new Map<string, Promise<Column[]>>();
  const specColumns = new Map<string, Promise<string[]>>();
  return async (verdict: Assessment, object: Resource, known?: ApiType): Promise<Assessment> => {
    if (!verdict.silent) return verdict;
    const ref = refOf(object);
    const type =
      known ??
      typeLookup(await cluster.discover({ signal }))(ref, splitApiVersion(object.apiVersion).version);
    if (!type) return verdict;
    const hasStatus = verdict.silent === "other status";
    // Once there is a status, other columns may well stay empty.
    const isAwaited = ({ name, type: format, description }: Column) =>
      !NOT_OF_STATUS.test(description) &&
      (hasStatus
        ? /^(?:ready|phase)$/i.test(name) && format !== "integer"
        : SHOWS_STATUS.test(name.replace(/([a-z])([A-Z])/g, "$1 $2")));
    const read = async () =>
      (await unlessUnreadable(cluster.columns(targetOf({ type, ref }), { signal }), signal)) ?? [];

    let own: Promise<Column[]> | undefined;
    if (!(await cached(kinds, typeKey(type), () => (own = read()))).some(isAwaited)) return verdict;
    const columns = (await (own ?? read())).filter(isAwaited);
    const blank = columns.filter(({ value }) => value === undefined || value === "");
    // An author's own description hides the column's path.
    const isHidden = blank.some(({ description }) => !description.includes("JSONPath"));
    const ofSpec = isHidden
      ? await cached(specColumns, typeKey(type), () => columnsOfSpec(cluster, type, signal))
      : [];
    const empty = blank.find(({ name }) => !ofSpec.includes(name));
    if (!empty) return verdict;
    return {
      state: "progressing",
      message: `waiting for its operator to fill in ${empty.name}`,
      basis: "convention",
    };
  };
}

/** The names of the columns that show no status, if the CRD may be read. */
async function columnsOfSpec(cluster: Cluster, type: ApiType, signal?: AbortSignal): Promise<string[]> {
  const target = { type: CRDS, namespace: "", name: `${type.plural}.${type.group}` };
  const definition = await unlessUnreadable(cluster.get(target, { signal }), signal);
  const version = arrayAt(definition, ["spec", "versions"]).find(
    (one) => stringAt(one, ["name"]) === type.version,
  );
  return arrayAt(version, ["additionalPrinterColumns"])
    .filter((column) => !stringAt(column, ["jsonPath"])?.startsWith(".status"))
    .map((column) => stringAt(column, ["name"]) ?? "");
}
