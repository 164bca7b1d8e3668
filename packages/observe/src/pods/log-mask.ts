import {
  cached,
  type FieldPath,
  isSecret,
  kindKey,
  leavesOf,
  MASK,
  podTemplatePath,
  quotedForms,
  type Resource,
  secretPaths,
  stringAt,
  stringifyJson,
  valueAt,
  withValue,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { referencesIn } from "@davit/plan/internal";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { ancestry } from "./family.ts";
import { sharedGet } from "./reads.ts";

/** Shorter values would mask ordinary words, and so would these. */
const SHORTEST = 4;
const BOOLEANS = new Set(["true", "false"]);

interface LogMaskOptions {
  /** Objects whose secret values are masked from the start. */
  readonly known?: readonly Resource[];
  readonly signal?: AbortSignal;
}

/** Masks secret values in what containers print. It forgets none, since a pod keeps a value that has since changed. */
export class LogMask {
  readonly #cluster: Cluster;
  readonly #signal: AbortSignal | undefined;
  readonly #ancestorsOf: ReturnType<typeof ancestry>;
  /** By their first characters, so that a line costs the same however many values there are. */
  readonly #spellings = new Map<string, Set<string>>();

  constructor(cluster: Cluster, { known = [], signal }: LogMaskOptions) {
    this.#cluster = cluster;
    this.#signal = signal;
    this.#ancestorsOf = ancestry(cluster, { signal });
    for (const object of known) this.#add(object);
  }

  /** Adds the values that a pod was given, as far as the user may read them. After a rejection its log must not be shown. */
  async learn(pod: Resource): Promise<void> {
    const named = referencesIn(pod).flatMap(({ ref }) => {
      const type = [SECRETS, CONFIG_MAPS].find((one) => kindKey(one) === kindKey(ref));
      return type ? [sharedGet(this.#cluster, { ...ref, type }, this.#signal)] : [];
    });
    const [ancestors, objects] = await Promise.all([this.#ancestorsOf(pod), Promise.all(named)]);
    for (const object of objects) if (object) this.#add(object);
    // A workload says which fields of its template were decrypted, and the pod has their values.
    for (const { ref, live } of ancestors) {
      const template = podTemplatePath(ref);
      if (live && template) this.#add(withValue(live, [...template, "spec"], pod.spec));
    }
  }

  /** The pod with its containers' last words masked, before anything cuts them. If that fails, it is without them. */
  async withMaskedWords(pod: Resource): Promise<Resource> {
    const words = leavesOf(pod.status, ["status"]).filter(
      ({ path }) => path.at(-2) === "terminated" && path.at(-1) === "message",
    );
    if (words.length === 0) return pod;
    const [{ status }] = await Promise.allSettled([this.learn(pod)]);
    const shown = (path: FieldPath) =>
      status === "fulfilled" ? this.apply(stringAt(pod, path) ?? "") : undefined;
    return words.reduce((result, { path }) => withValue(result, path, shown(path)), pod);
  }

  apply(line: string): string {
    if (this.#spellings.size === 0) return line;
    let [masked, end] = ["", 0];
    for (let start = 0; start + SHORTEST <= line.length; start++) {
      for (const spelling of this.#spellings.get(line.slice(start, start + SHORTEST)) ?? []) {
        if (!line.startsWith(spelling, start)) continue;
        // Values that overlap share one mask.
        if (start >= end) masked += line.slice(end, start) + MASK;
        end = Math.max(end, start + spelling.length);
      }
    }
    return masked + line.slice(end);
  }

  #add(object: Resource): void {
    for (const spelling of valuesIn(object).flatMap(spellingsOf)) {
      if (spelling.length >= SHORTEST && !BOOLEANS.has(spelling))
        cached(this.#spellings, spelling.slice(0, SHORTEST), () => new Set()).add(spelling);
    }
  }
}

/** As a container gets them. */
function valuesIn(object: Resource): string[] {
  return secretPaths(object).flatMap((path) => {
    const isEncoded = path[0] === (isSecret(object) ? "data" : "binaryData");
    return leavesOf(valueAt(object, path)).map(({ value }) => {
      if (typeof value !== "string") return stringifyJson(value);
      return isEncoded ? Buffer.from(value, "base64").toString() : value;
    });
  });
}

/** A log is read by lines, so a value of several, such as a private key, is found line by line. */
function spellingsOf(value: string): string[] {
  const inUrl = encodeURIComponent(value.trim().replace(/\p{Cs}/gu, ""));
  const inQuery = inUrl
    .replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%20", "+");
  return [
    ...value.split("\n").map((line) => line.trim()),
    ...quotedForms(value.trim()),
    inUrl,
    inQuery,
    Buffer.from(value).toString("base64"),
  ];
}
