import {
  cached,
  isArray,
  isSecret,
  type Json,
  kindKey,
  type Resource,
  redactSecrets,
  secretPaths,
  valueAt,
} from "@davit/core";
import type { Target } from "../cluster.ts";

/** The values of the Secrets that were read. An admission policy may echo the old ones in what it says of a write. */
export class SeenSecrets {
  readonly #values = new Map<string, Set<Json>>();

  note(object: Resource): Resource {
    if (!isSecret(object)) return object;
    const { namespace, name } = object.metadata;
    const values = cached(this.#values, `${namespace}/${name}`, () => new Set<Json>());
    for (const value of secretPaths(object).flatMap((path) => leaves(valueAt(object, path))))
      values.add(value);
    return object;
  }

  /** Masks a Secret's values, sent or seen, in the server's reply. The body is an object or a patch. */
  redactorFor({ type, namespace, name }: Target, body?: Json): ((text: string) => string) | undefined {
    if (kindKey(type) !== "Secret") return undefined;
    return (text) => {
      const sent = isArray(body)
        ? body.map((operation) => valueAt(operation, ["value"]))
        : [valueAt(body, ["data"]), valueAt(body, ["stringData"])];
      const seen = this.#values.get(`${namespace}/${name}`) ?? [];
      const data = Object.fromEntries([...sent.flatMap(leaves), ...seen].entries());
      return redactSecrets(text, [{ apiVersion: "v1", kind: "Secret", metadata: { name: "" }, data }]);
    };
  }
}

function leaves(value: Json | undefined): Json[] {
  if (value == null) return [];
  if (typeof value !== "object") return [value];
  return Object.values<Json | undefined>(value).flatMap(leaves);
}
