import {
  type JsonObject,
  kindOf,
  type Manifest,
  objectAt,
  type Problem,
  type Ref,
  refOf,
  type Resource,
  stringAt,
  stringifyJson,
} from "@davit/core";
import type { LoadOptions } from "@davit/parse";
import type { Environment } from "../programs.ts";
import { markerFor } from "../sops/rendered.ts";
import { type ChartSource, checkVersion, fetchChart, nameOfChart, wrongDependencies } from "./fetch.ts";
import { isFromCrds } from "./output.ts";
import { Helm } from "./program.ts";
import { type ClusterView, startRelay } from "./relay.ts";
import { Release } from "./release.ts";
import {
  encryptedAmong,
  type EncryptedValue,
  mergedValues,
  objectArgument,
  valueArguments,
  type ValueOptions,
} from "./values.ts";

export interface RenderChartOptions extends ChartSource, ValueOptions, LoadOptions {
  /** Where `helm` is looked for, and what it runs with. By default, the process's own. */
  readonly env?: Environment;
  /** Called while the chart is being fetched. */
  readonly target: () => Promise<ChartTarget>;
}

/** What a chart is rendered for. */
export interface ChartTarget {
  readonly name: string;
  readonly namespace: string;
  /** What `.Release.Revision` is. The first is an install, and any other an upgrade. */
  readonly revision: number;
  readonly cluster: ClusterView;
  /** Values that come before all others. */
  readonly reused?: { readonly values: JsonObject; readonly encrypted?: readonly EncryptedValue[] };
  /** What `lookup` does not find. */
  readonly hides?: (object: Resource) => boolean;
}

export interface RenderedChart {
  readonly info: { readonly name: string; readonly version: string; readonly appVersion?: string };
  /** Those that were given, merged. */
  readonly values: JsonObject;
  /** Those of them that SOPS had encrypted, if any. */
  readonly encrypted?: readonly EncryptedValue[];
  /** The chart's own. */
  readonly defaults: JsonObject;
  readonly manifests: readonly Manifest[];
  /** Another render of the same input, if that differs. What differs is generated. */
  readonly second?: readonly Manifest[];
  /** A render as for an install, if the chart looks up its own objects and has checksums that may depend on them. */
  readonly asInstalled?: readonly Manifest[];
  /** Those of the manifests that come from `crds/`. */
  readonly crds: readonly Manifest[];
  /** What `lookup` found. */
  readonly lookedUp: readonly Ref[];
  /** For an install. */
  readonly notes?: string;
  readonly warnings: readonly Problem[];
}

/** Has `helm` render a chart. It writes nothing to the cluster, and leaves no file. */
export async function renderChart(options: RenderChartOptions): Promise<RenderedChart> {
  const helm = await Helm.open(options.env ?? process.env, options.signal);
  const relay = await startRelay();
  try {
    const [target, path, given, version] = await Promise.all([
      options.target(),
      fetchChart(helm, options, options),
      valueArguments(helm, options, options),
      helm.run(["version", "--short"], { purpose: "start" }),
    ]);
    await checkVersion(helm, path, options);
    const { revision, hides, reused = { values: {} } } = target;
    const earlier =
      Object.keys(reused.values).length > 0 ? [objectArgument(helm, reused.values, reused.encrypted)] : [];
    const flags = [...earlier, ...given];
    const isHelm3 = version.stdout.startsWith("v3.");
    const release = new Release({
      ...target,
      helm,
      isHelm3,
      relay,
      chart: nameOfChart(options.chart),
      path,
      values: flags,
      nameless: options.nameless,
    });
    const merging = mergedValues(helm, flags, relay.envFor(target.cluster));
    const [values, { first, second, notes, chart }, warnings] = await Promise.all([
      merging,
      // The message is masked once more, when all the values are known.
      release.twice({ revision, hides }).catch(async (error: unknown) => {
        await merging;
        throw helm.masked(error);
      }),
      wrongDependencies(helm, path),
    ]);

    const idOf = (object: Resource) => `${kindOf(object)}/${object.metadata.name}`;
    const own = new Set(first.map(({ resource }) => idOf(resource)));
    const isOwn = (object: Resource) => own.has(idOf(object));
    const hasChecksum = ({ resource }: Manifest) =>
      /"[\da-f]{32,}"/.test(stringifyJson(resource.spec ?? null));
    const needsInstall = [...release.found].some(isOwn) && first.some(hasChecksum);
    const mark = await markerFor(helm.decrypted, {
      first,
      second,
      render: (disguise) => release.once({ revision, hides, disguise }),
    });
    const encrypted = encryptedAmong(values, helm.decrypted);
    const manifests = mark(first);
    return {
      info: infoOf(chart),
      values,
      encrypted: encrypted.length > 0 ? encrypted : undefined,
      defaults: objectAt(chart, ["values"]),
      manifests,
      second: second && mark(second),
      // A chart may refuse to install without what it looked up.
      asInstalled: needsInstall
        ? await release.once({ revision: 1, hides: isOwn }).then(mark, () => undefined)
        : undefined,
      crds: manifests.filter(({ source }) => isFromCrds(source.file)),
      lookedUp: [...release.found].map(refOf),
      notes: revision > 1 ? undefined : notes,
      warnings: [
        ...warnings,
        ...[...release.unknownHooks].map(
          (events): Problem => ({
            code: "SUSPICIOUS_VALUE",
            message: `A hook for ${JSON.stringify(events)} is left out, since Helm does not know that event.`,
          }),
        ),
      ],
    };
  } finally {
    await helm.close();
    relay.close();
  }
}

function infoOf(loaded: JsonObject): RenderedChart["info"] {
  const field = (key: string) => stringAt(loaded, ["metadata", key]);
  const [name = "", version = "", appVersion] = ["name", "version", "appVersion"].map(field);
  return { name, version, appVersion };
}
