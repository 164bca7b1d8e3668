import { setUp as setUpApp } from "./app-support.ts";
import { davit } from "./support.ts";

export const kapp = (line, options) =>
  davit(["kapp", ...(Array.isArray(line) ? line : line.split(" "))], options);

export const DEPLOY = "deploy -a shop -f - -y";

/** Spares a delete one search of every kind, for Pods and the like. An app that davit deployed needs no other. */
export const NO_SEARCH = "--wait-ignored=false";

/** Halves a search by label, where its reach is not the point. */
export const NEARBY = "--dangerous-scope-to-fallback-allowed-namespaces";

/** The rows of the first table that `--json` printed. */
export const rowsOf = ({ stdout }) => JSON.parse(stdout).Tables[0].Rows;

export const opsOf = (result) => rowsOf(result).map(({ op, name }) => `${op} ${name}`);

/** `kapp`, `ok` and `watched` take kapp's command lines, and `native` takes davit's. */
export async function setUp(context) {
  const { davit: run, ...app } = await setUpApp(context, "kapp ");
  const native = (line, options) =>
    davit([...line.split(" "), "-n", app.namespace], {
      ...options,
      env: { KUBECONFIG: app.admin.kubeconfig },
    });
  return { ...app, kapp: run, native };
}
