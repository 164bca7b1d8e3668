import { expect } from "vitest";
import { CHART, helmIn } from "../../../packages/render/test/helm-support.ts";
import { watched } from "./app-support.ts";
import { setUp } from "./support.ts";

export { HELMS, SHORT_LIVED, showing } from "../../../packages/render/test/helm-support.ts";

export const object = (kind, name, rest, annotations = "{}") =>
  `---\napiVersion: ${{ Deployment: "apps/v1", Job: "batch/v1" }[kind] ?? "v1"}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  annotations: ${annotations}\n${rest}\n`;

const pod = (script) =>
  `{restartPolicy: Never, containers: [{name: main, image: busybox, command: [sh, -c, "${script}"]}]}`;

export const job = (name, annotations, script = "exit 0") =>
  object("Job", name, `spec: {backoffLimit: 0, template: {spec: ${pod(script)}}}`, annotations);

export const testPod = (name, script) => object("Pod", name, `spec: ${pod(script)}`, "{helm.sh/hook: test}");

/** A Deployment that uses the Secret `auth` and the ConfigMap `settings`, if they exist. */
export const web = (annotations = "{}") =>
  object(
    "Deployment",
    "web",
    `spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: ${annotations}
    spec:
      containers:
        - {name: web, image: web, envFrom: [{secretRef: {name: auth, optional: true}}, {configMapRef: {name: settings, optional: true}}]}`,
  );

/** The app `shop` with a chart at `@chart`, and one version of Helm on PATH. */
export async function withChart(context, files, program = "helm") {
  const app = await setUp(context);
  const { env, run, leftFiles } = await helmIn(app.folder, program);
  const chart = (more) =>
    app.write(Object.fromEntries(Object.entries(more).map(([path, text]) => [`chart/${path}`, text])));
  await chart({ ...CHART, ...files });
  const davit = (line, options = {}) => app.davit(line, { ...options, env: { ...env, ...options.env } });
  async function succeeds(line, options) {
    const result = await davit(line, options);
    expect(result.code, result.stderr).toBe(0);
    return result.stdout;
  }
  const live = (kind, name) =>
    app.get({
      apiVersion: { Deployment: "apps/v1", Job: "batch/v1" }[kind] ?? "v1",
      kind,
      metadata: { name },
    });
  return {
    ...app,
    chart,
    davit,
    watched: (line) => watched({ ...app, davit }, line),
    succeeds,
    deploy: (flags) => succeeds(deploying(flags)),
    live,
    leftFiles,
    /** Helm itself, against the same cluster. */
    helm: (...args) => run(...args, "-n", app.namespace, "--kubeconfig", app.admin.kubeconfig),
    async secret(name = "auth") {
      const { data } = await live("Secret", name);
      return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(value)]));
    },
  };
}

/** Helm's own check of the objects downloads and parses the server's whole schema. */
export const UNCHECKED = "--disable-openapi-validation";

export const deploying = (flags = "") => `deploy -a shop -y --chart @chart ${flags}`.trim();

/** What a watched command matches if it succeeds and writes nothing. */
export const NO_WRITE = { code: 0, writes: [] };
