import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ApiType,
  apiVersionOf,
  arrayAt,
  cached,
  equalJson,
  isSecret,
  type Json,
  type JsonObject,
  kindOf,
  type Manifest,
  objectAt,
  parseJson,
  redactSecrets,
  type Resource,
  stringAt,
  throwIfAny,
  typesDefinedBy,
} from "@davit/core";
import type { ParseOptions } from "@davit/parse";
import { withoutValues } from "../sops/forms.ts";
import { fileOf, isFromCrds, partsOf, readOutput } from "./output.ts";
import type { Argument, Helm } from "./program.ts";
import type { ClusterView, startRelay } from "./relay.ts";
import { showsTheTime } from "./time.ts";

interface Setting extends Pick<ParseOptions, "nameless"> {
  readonly helm: Helm;
  readonly isHelm3: boolean;
  readonly relay: Awaited<ReturnType<typeof startRelay>>;
  readonly cluster: ClusterView;
  readonly name: string;
  readonly namespace: string;
  /** The chart as the user named it, and where it is. */
  readonly chart: string;
  readonly path: string;
  readonly values: readonly Argument[];
}

interface Renders {
  readonly first: Manifest[];
  /** There is none if it is the same as the first. */
  readonly second?: Manifest[];
  /** With its `metadata` and its own `values`. */
  readonly chart: JsonObject;
  /** Without the values of Secrets. */
  readonly notes?: string;
}

interface View {
  /** What `.Release.Revision` is. The first is an install. */
  readonly revision: number;
  /** What `lookup` does not find. */
  readonly hides?: (object: Resource) => boolean;
  /** What to render in place of each decrypted value. */
  readonly disguise?: (value: Json) => Json;
}

/** One chart with its values, which can be rendered again and again. Each `lookup` is answered alike every time. */
export class Release {
  /** What `lookup` has found. */
  readonly found = new Set<Resource>();
  readonly unknownHooks = new Set<string>();
  readonly #setting: Setting;
  readonly #answers = new Map<string, Promise<readonly Resource[]>>();
  /** The kinds that `crds/` is about to bring. Helm creates those before it renders. */
  #coming: readonly ApiType[] = [];

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async twice(view: View): Promise<Renders> {
    const { helm, path } = this.#setting;
    // Only `helm template` prints crds/, and only a dry run has a revision.
    const pair = () => Promise.all([this.#dryRun(view), this.#template(view)]);
    const crdsIn = (parts: readonly string[]) => this.#read(parts.filter((part) => isFromCrds(fileOf(part))));
    let [run, template] = await pair().catch(async (error: unknown) => {
      // A chart may insist on its own kinds.
      const shown = await helm.run(["show", "crds", "--", path], { purpose: "" }).catch(() => undefined);
      if (!shown || !this.#expect(readOutput([shown.stdout], {}).manifests)) throw error;
      return pair();
    });
    const crds = crdsIn(template);
    if (this.#expect(crds)) [run, template] = await pair();

    const trimmed = (parts: readonly string[]) =>
      parts.flatMap((part) => (isFromCrds(fileOf(part)) ? [] : part.trim()));
    // The time is generated too, and two renders in one second would not show that.
    const isTimed = showsTheTime(run.parts.join(""));
    const isStable = !isTimed && equalJson(trimmed(run.parts), trimmed(template));
    // So is the revision of an upgrade, or no deploy could be repeated without a change.
    const next = { ...view, revision: view.revision > 1 ? view.revision + 1 : 1 };
    const other = isStable ? undefined : sleep(isTimed ? 1000 : 0).then(() => this.#dryRun(next));
    other?.catch(() => {});
    const first = [...crds, ...this.#read(run.parts)];
    const { parts } = (await other) ?? run;
    return {
      first,
      chart: run.chart,
      second: equalJson(parts, run.parts) ? undefined : [...crds, ...this.#read(parts)],
      notes:
        redactSecrets(withoutValues(run.notes, helm.decrypted), [
          ...first.map(({ resource }) => resource),
          ...this.found,
        ]).trim() || undefined,
    };
  }

  async once(view: View): Promise<Manifest[]> {
    return this.#read((await this.#dryRun(view)).parts);
  }

  /** Says whether that changes what the chart sees. */
  #expect(crds: readonly Manifest[]): boolean {
    const keyOf = (type: ApiType) => `${apiVersionOf(type)}/${type.kind}`;
    const served = new Set(this.#setting.cluster.types.map(keyOf));
    const before = this.#coming.map(keyOf).sort().join();
    this.#coming = crds
      .filter(({ resource }) => kindOf(resource) === "CustomResourceDefinition.apiextensions.k8s.io")
      .flatMap(({ resource }) => typesDefinedBy(resource))
      .filter((type) => !served.has(keyOf(type)));
    return this.#coming.map(keyOf).sort().join() !== before;
  }

  #read(parts: readonly string[]): Manifest[] {
    const { helm, nameless } = this.#setting;
    const { manifests, problems } = readOutput(parts, { nameless });
    throwIfAny(problems.map((problem) => ({ ...problem, message: helm.mask(problem.message) })));
    return manifests;
  }

  async #dryRun(view: View): Promise<{ parts: string[]; notes: string; chart: JsonObject }> {
    const command = view.revision > 1 ? ["upgrade", "--reset-values"] : ["install"];
    const { stdout, stderr } = await this.#run([...command, "--output=json"], view);
    for (const [, events = ""] of stderr.matchAll(/skipping unknown hook(?:: |s" hookTypes=)"?([^"\n]*)/g))
      this.unknownHooks.add(events);
    const report = parseJson(stdout);
    const hooks = arrayAt(report, ["hooks"]).map(
      (hook) => `---\n# Source: ${stringAt(hook, ["path"])}\n${stringAt(hook, ["manifest"])}`,
    );
    return {
      parts: [...partsOf(stringAt(report, ["manifest"]) ?? ""), ...hooks],
      chart: objectAt(report, ["chart"]),
      notes: stringAt(report, ["info", "notes"]) ?? "",
    };
  }

  async #template(view: View): Promise<string[]> {
    const flags = [
      ...(view.revision > 1 ? ["--is-upgrade"] : []),
      ...(this.#setting.isHelm3 ? ["--validate"] : []),
    ];
    const { stdout } = await this.#run(["template", "--include-crds", ...flags], { ...view, revision: 1 });
    return partsOf(stdout);
  }

  async #run(command: readonly string[], view: View) {
    const { helm, relay, cluster, name, namespace, chart, path, values } = this.#setting;
    const types = [...cluster.types, ...this.#coming];
    const { hides, disguise } = view;
    const lookup: ClusterView["lookup"] = async (...question) =>
      // Names made of false values are not asked about.
      disguise && !this.#answers.has(questionKey(...question))
        ? []
        : (await this.#lookup(...question)).filter((object) => !hides?.(object));
    const args = [
      ...command,
      "--dry-run=server",
      "--disable-openapi-validation",
      `--namespace=${namespace}`,
      ...(disguise ? disguised(values, disguise) : values),
    ];
    // With its releases in memory, Helm neither reads the chart's objects nor refuses kinds that are yet to come.
    const releases = `${randomUUID()}.json`;
    const last = { name, namespace, version: view.revision - 1, info: { status: "deployed" } };
    await helm.write(releases, JSON.stringify(view.revision > 1 ? [last] : []));
    const env = {
      ...relay.envFor({ ...cluster, types, lookup }),
      HELM_CACHE_HOME: join(helm.folder, "cache"),
      HELM_PLUGINS: join(helm.folder, "none"),
      HELM_DRIVER: "memory",
      HELM_MEMORY_DRIVER_DATA: join(helm.folder, releases),
    };
    return helm.run([...args, "--", name, path], { purpose: `render ${chart}`, env });
  }

  async #lookup(type: ApiType, namespace: string, name?: string): Promise<readonly Resource[]> {
    const { helm, cluster } = this.#setting;
    if (this.#coming.includes(type)) return [];
    const key = questionKey(type, namespace, name);
    const objects = await cached(this.#answers, key, () => cluster.lookup(type, namespace, name));
    for (const object of objects) this.found.add(object);
    for (const value of objects
      .filter(isSecret)
      .flatMap((secret) => Object.values(objectAt(secret, ["data"]))))
      if (typeof value === "string") helm.secrets.add(Buffer.from(value, "base64").toString());
    return objects;
  }
}

const questionKey = (type: ApiType, namespace: string, name?: string) =>
  [apiVersionOf(type), type.plural, namespace, name].join("/");

function disguised(values: readonly Argument[], disguise: (value: Json) => Json): Argument[] {
  const files = values.map((one) =>
    typeof one === "string" || !one.disguised
      ? one
      : { ...one, content: Buffer.from(one.disguised(disguise)) },
  );
  return ["--skip-schema-validation", ...files];
}
