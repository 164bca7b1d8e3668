import { existsSync, statSync } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { invalidOption, type Problem } from "@davit/core";
import { type LoadOptions, readSource } from "@davit/parse";
import type { Helm } from "./program.ts";

export interface ChartSource {
  /** A folder, an archive, a URL, `REPOSITORY/NAME`, `oci://…`, or a name in `repo`. */
  readonly chart: string;
  /** A version or a range. By default, the latest. */
  readonly version?: string;
  readonly repo?: string;
  /** For a registry without TLS. One on this machine needs no flag. */
  readonly plainHttp?: boolean;
}

const LOGIN = /(?<=\/\/)([^/:@]*)(?::([^/]*))?@/;
const LOCAL_REGISTRY = /^oci:\/\/(?:localhost|127\.[\d.]+|\[::1\])[:/]/;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:-[\w.-]+)?$/;

export const nameOfChart = (chart: string) => chart.replace(LOGIN, "").replace(/(?<=^https?:.*)[?#].*/s, "");

/** The path of the chart on this machine. It is fetched once, so that every render is of the same one. */
export async function fetchChart(helm: Helm, source: ChartSource, reading: LoadOptions): Promise<string> {
  const { chart, version, repo, plainHttp } = source;
  if (!repo && existsSync(chart)) return resolve(chart);
  if (!repo && /^[./]/.test(chart))
    throw invalidOption(`There is no chart at ${chart}.`, "Name its folder, or its archive.");
  if (/^https?:/.test(chart) && chart !== nameOfChart(chart)) {
    // Helm would need the credential in this address on its command line.
    await writeFile(join(helm.folder, "chart.tgz"), await readSource(chart, reading));
    return join(helm.folder, "chart.tgz");
  }
  if (LOGIN.test(chart))
    throw invalidOption("A registry's address cannot have a password.", "Run `helm registry login` first.");

  const purpose = `fetch ${chart}`;
  // Only `REPOSITORY/NAME` needs the user's cache. In any other case, what Helm puts there would be left behind.
  const cache = join(helm.folder, "cache");
  const env = repo || chart.includes("://") ? { HELM_CACHE_HOME: cache, HELM_REPOSITORY_CACHE: cache } : {};
  let named = [...(repo ? [`--repo=${repo}`] : []), "--", chart];
  const [, user, password = ""] = LOGIN.exec(repo ?? "") ?? [];
  if (repo && user !== undefined) {
    Object.assign(env, { HELM_REPOSITORY_CONFIG: join(helm.folder, "repositories.yaml") });
    helm.secrets.add(password).add(unescape(password));
    const add = [
      "repo",
      "add",
      `--username=${unescape(user)}`,
      "--password-stdin",
      "--",
      "given",
      nameOfChart(repo),
    ];
    await helm.run(add, { purpose, env, input: unescape(password) });
    named = ["--", `given/${chart}`];
  }
  await helm.write("pulled/.keep", "");
  const destination = join(helm.folder, "pulled");
  const flags = [`--destination=${destination}`, ...(version ? [`--version=${version}`] : [])];
  const pull = (...more: string[]) =>
    helm.run(["pull", ...flags, ...more, ...named], {
      purpose,
      env: { ...env, HELM_CONTENT_CACHE: join(helm.folder, "content") },
    });
  await (plainHttp ? pull("--plain-http") : pull()).catch((error: unknown) => {
    if (!LOCAL_REGISTRY.test(chart) || !String(error).includes("HTTP response to HTTPS client")) throw error;
    return pull("--plain-http");
  });
  return join(destination, (await readdir(destination)).find((name) => name !== ".keep") ?? "");
}

/** Helm ignores `--version` for a folder, an archive or a URL. */
export async function checkVersion(helm: Helm, path: string, source: ChartSource): Promise<void> {
  const { chart, repo, version: wanted = "" } = source;
  const isIgnored = !repo && (existsSync(chart) || /^https?:/.test(chart));
  if (!isIgnored || !EXACT_VERSION.test(wanted)) return;
  const { stdout } = await helm.run(["show", "chart", "--", path], { purpose: `read ${nameOfChart(chart)}` });
  const [, version = ""] = /^version: "?([^"\s]+)/m.exec(stdout) ?? [];
  const bare = (text: string) => text.replace(/^v|\+.*/g, "");
  if (bare(wanted) !== bare(version))
    throw invalidOption(
      `${nameOfChart(chart)} has the version ${version}, and not ${wanted}.`,
      "Leave out --version, or name another chart.",
    );
}

/** Helm renders whichever version of a dependency is in the folder, and does not say so. */
export async function wrongDependencies(helm: Helm, path: string): Promise<Problem[]> {
  if (!statSync(path).isDirectory() || !existsSync(join(path, "charts"))) return [];
  const { stdout } = await helm.run(["dependency", "list", "--", path], { purpose: "list the dependencies" });
  return [...stdout.matchAll(/^(\S+)\s.*\bwrong version\s*$/gm)].map(([, name]) => ({
    code: "SUSPICIOUS_VALUE",
    message: `The dependency ${name} in charts/ is not of the version that Chart.yaml asks for.`,
    hint: "Run `helm dependency update` in the chart's folder.",
  }));
}
