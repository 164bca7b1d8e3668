import { onTestFinished } from "vitest";
import { setUp as setUpPlain, yamlOf } from "./support.ts";

export { shared } from "../../../test/shared.ts";

export const input = (manifests) => ({ stdin: yamlOf(manifests) });

/** Options for a workload that needs no pod. */
export const idle = { spec: { replicas: 0 } };

/** Adds further ways to run a command line. Each line, also that of `davit`, gets the `prefix`. */
export async function setUp(context = { onTestFinished }, prefix = "") {
  const app = await setUpPlain(context);
  const davit = (line, options) => app.davit(prefix + line, options);
  return {
    ...app,
    davit,
    /** Fails the test, with the message, unless the command succeeds. */
    async ok(line, options) {
      const result = await davit(line, options);
      if (result.code !== 0) throw new Error(`${prefix}${line}: exit ${result.code}\n${result.stderr}`);
      return result;
    },
    /** Runs commands with rights in this namespace only. A name that is not found is then not sought in all others. */
    async asUser(rights) {
      const env = { KUBECONFIG: await app.admin.userKubeconfig({ namespace: app.namespace, ...rights }) };
      return (line, options) => davit(line, { ...options, env });
    },
    watched: (line, options) => watched({ ...app, davit }, line, options),
  };
}

/** Sends this command alone through a proxy, and adds the `writes` that it made to its result. */
export async function watched({ admin, davit }, line, { intercept, env, ...options } = {}) {
  const proxy = await admin.startProxy();
  if (intercept) proxy.intercept(intercept);
  try {
    const result = await davit(line, { ...options, env: { ...env, KUBECONFIG: proxy.kubeconfig } });
    return { ...result, writes: proxy.writes() };
  } finally {
    await proxy.stop();
  }
}
