import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ApiType,
  apiVersionOf,
  arrayAt,
  cached,
  isSecret,
  kindOf,
  type Manifest,
  objectAt,
  parseJson,
  redactSecrets,
  type Resource,
  stringAt,
  throwIfAny,
} from "@davit/core";
import type { ParseOptions } from "@davit/parse";
import { isFromCrds, readOutput, typesOf, unknownHook } from "./output.ts";
import { type Argument, type Helm, SIDE_CHANNEL } from "./program.ts";
import type { ClusterView, startRelay } from "./relay.ts";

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

interface View {
  readonly isUpgrade: boolean;
  /** What `lookup` does not find. */
  readonly hides?: (object: Resource) => boolean;
}

/**
 * With a cluster, Helm refuses kinds that are yet to come, and reads every object. So a post-renderer passes the
 * objects to us, and gives Helm none.
 */
const POST_RENDERER = [
  "-c",
  `command -p cat >&${SIDE_CHANNEL} && printf -- "---\\n{apiVersion: v1, kind: List, items: []}"`,
];
const PLUGIN =
  "{apiVersion: v1, type: postrenderer/v1, name: davit, version: 0.0.0, runtime: subprocess, runtimeConfig: {platformCommand: [{command: /bin/sh}]}}";

/** One chart with its values, which can be rendered again and again. Each `lookup` is answered alike every time. */
export class Release {
  /** What `lookup` has found. */
  readonly found = new Set<Resource>();
  readonly unknownHooks = new Set<string>();
  readonly #setting: Setting;
  readonly #answers = new Map<string, Promise<readonly Resource[]>>();
  readonly #ready: Promise<void>;
  /** The kinds that `crds/` is about to bring. Helm creates those before it renders. */
  #coming: readonly ApiType[] = [];

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#ready = setting.helm.write("plugins/davit/plugin.yaml", PLUGIN);
  }

  /** Two renders. There is no second if it is the same as the first. */
  async twice(view: View): Promise<{ first: Manifest[]; second?: Manifest[] }> {
    const { helm, path } = this.#setting;
    const pair = () => Promise.all([this.#template(view), this.#template(view)]);
    let [text, other] = await pair().catch(async (error: unknown) => {
      // A chart may insist on its own kinds.
      const shown = await helm.run(["show", "crds", "--", path], { purpose: "" }).catch(() => undefined);
      if (!shown || !this.#expect(readOutput(shown.stdout, {}).manifests)) throw error;
      return pair();
    });
    let first = this.#read(text);
    if (this.#expect(first.filter(isFromCrds))) {
      [text, other] = await pair();
      first = this.#read(text);
    }
    // The time is generated too, and two renders in one second would not show that.
    if (showsTheTime(text)) other = await sleep(1000).then(() => this.#template(view));
    return { first, second: other === text ? undefined : this.#read(other) };
  }

  async once(view: View): Promise<Manifest[]> {
    return this.#read(await this.#template(view));
  }

  /** What the chart has to say after an install, without the values of its Secrets. */
  async notes(view: View): Promise<string | undefined> {
    const { stdout, side } = await this.#run(["install", "--output=json"], view);
    const report = parseJson(stdout);
    const hooks = arrayAt(report, ["hooks"]).map((hook) => stringAt(hook, ["manifest"]));
    const own = readOutput([side, ...hooks].join("\n---\n"), this.#setting).manifests.map(
      ({ resource }) => resource,
    );
    return (
      redactSecrets(stringAt(report, ["info", "notes"]) ?? "", [...own, ...this.found]).trim() || undefined
    );
  }

  /** Says whether that changes what the chart sees. */
  #expect(crds: readonly Manifest[]): boolean {
    const keyOf = (type: ApiType) => `${apiVersionOf(type)}/${type.kind}`;
    const served = new Set(this.#setting.cluster.types.map(keyOf));
    const before = this.#coming.map(keyOf).sort().join();
    this.#coming = crds
      .filter(({ resource }) => kindOf(resource) === "CustomResourceDefinition.apiextensions.k8s.io")
      .flatMap(({ resource }) => typesOf(resource))
      .filter((type) => !served.has(keyOf(type)));
    return this.#coming.map(keyOf).sort().join() !== before;
  }

  #read(text: string): Manifest[] {
    const { helm, nameless } = this.#setting;
    const { manifests, problems } = readOutput(text, { nameless });
    throwIfAny(problems.map((problem) => ({ ...problem, message: helm.mask(problem.message) })));
    for (const events of manifests.flatMap((one) => unknownHook(one) ?? [])) this.unknownHooks.add(events);
    return manifests.filter((one) => unknownHook(one) === undefined);
  }

  async #template(view: View): Promise<string> {
    const flags = [
      ...(view.isUpgrade ? ["--is-upgrade"] : []),
      ...(this.#setting.isHelm3 ? ["--validate"] : []),
    ];
    const { stdout, stderr, side } = await this.#run(["template", "--include-crds", ...flags], view);
    // Helm 3 has left them out already.
    for (const [, events = ""] of stderr.matchAll(/skipping unknown hook: "(.*)"/g))
      this.unknownHooks.add(events);
    return `${side}\n${stdout}`;
  }

  async #run(command: readonly string[], view: View) {
    const { helm, isHelm3, relay, cluster, name, namespace, chart, path, values } = this.#setting;
    const types = [...cluster.types, ...this.#coming];
    const lookup: ClusterView["lookup"] = async (...question) =>
      (await this.#lookup(...question)).filter((object) => !view.hides?.(object));
    const args = [
      ...command,
      "--dry-run=server",
      "--disable-openapi-validation",
      `--namespace=${namespace}`,
      `--post-renderer=${isHelm3 ? "/bin/sh" : "davit"}`,
      ...POST_RENDERER.map((arg) => `--post-renderer-args=${arg}`),
      ...values,
    ];
    const env = {
      ...relay.envFor({ ...cluster, types, lookup }),
      HELM_CACHE_HOME: join(helm.folder, "cache"),
      HELM_PLUGINS: join(helm.folder, isHelm3 ? "none" : "plugins"),
    };
    await this.#ready;
    return helm.run([...args, "--", name, path], { purpose: `render ${chart}`, env });
  }

  async #lookup(type: ApiType, namespace: string, name?: string): Promise<readonly Resource[]> {
    const { helm, cluster } = this.#setting;
    if (this.#coming.includes(type)) return [];
    const key = [apiVersionOf(type), type.plural, namespace, name].join("/");
    const objects = await cached(this.#answers, key, () => cluster.lookup(type, namespace, name));
    for (const object of objects) this.found.add(object);
    for (const value of objects
      .filter(isSecret)
      .flatMap((secret) => Object.values(objectAt(secret, ["data"]))))
      if (typeof value === "string") helm.secrets.add(Buffer.from(value, "base64").toString());
    return objects;
  }
}

/** The minutes and seconds of the last half minute, which are the same in nearly every zone, or its Unix time. */
function showsTheTime(text: string): boolean {
  const recent = Array.from({ length: 30 }, (_, ago) => new Date(Date.now() - 1000 * ago));
  const forms = recent.flatMap((time) => [
    `${Math.floor(time.getTime() / 1000)}`,
    `${time.getUTCFullYear()}.{4,10}${time.toISOString().slice(14, 19).replace(":", ".?")}`,
  ]);
  return new RegExp(forms.join("|")).test(text);
}
