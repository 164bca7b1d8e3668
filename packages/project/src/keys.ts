import { durationMs, flagOf, type JsonObject } from "@davit/core";
import {
  called,
  fields,
  flag,
  later,
  layered,
  list,
  mapOr,
  matching,
  named,
  oneOf,
  placed,
  scalar,
  text,
  type ValueOf,
} from "./shapes.ts";

const LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const AS_LABEL = 'up to 63 lower-case letters, digits and "-", with a letter or digit at each end';
const APP_NAME = /^(?=.{1,200}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const AS_APP_NAME = 'up to 200 lower-case letters, digits, "-" and ".", with a letter or digit at each end';

const label = matching(LABEL, AS_LABEL);
const duration = scalar(
  "a duration such as 90s or 5m",
  { anyOf: [{ type: "string" }, { const: 0 }] },
  (one) => durationMs(one.text),
);
const amount = scalar("a whole number", { type: "integer", minimum: 0 }, (one) =>
  /^\d{1,9}$/.test(one.text) ? Number(one.text) : undefined,
);
const paths = list(placed(text));
const pairs = list(matching(/^[^=]+=/, "KEY=VALUE"));

const CONSENTS = [
  "allowDelete",
  "allowEmpty",
  "allowMassDelete",
  "allowOutsideProject",
  "takeOwnership",
  "resetValues",
  "regenerate",
  "yes",
];

const refused = new Map(
  CONSENTS.flatMap((key) => {
    const why = [
      `${key} is a consent for one run, and cannot stand in a file.`,
      `Pass ${flagOf(key)} to the run that needs it.`,
    ] as const;
    return [[key, why] as const, [flagOf(key).slice(2), why] as const];
  }),
);

const app = fields(
  {
    enabled: [flag, "With false, the app is left out."],
    namespace: [label, "Of the app's record, and of its objects that name none. By default, the project's."],
    needs: [list(placed(text)), "The apps that must be ready before it starts."],
    files: [paths, "Manifests: files, folders or URLs."],
    kustomize: [paths, "Folders for kustomize to build."],
    chart: [placed(text), "A Helm chart: a folder, an archive, a URL, oci://…, or a name in repo."],
    version: [text, "The version of the chart, or a range."],
    repo: [text, "The URL of the repository that has the chart."],
    plainHttp: [flag, "Reach the chart's registry without TLS."],
    values: [list(placed(mapOr(text))), "The chart's values: files, URLs or maps. Later ones win."],
    set: [pairs, "As --set."],
    setString: [pairs, "As --set-string."],
    setJson: [pairs, "As --set-json."],
    setFile: [list(placed(matching(/^[^=]+=./, "KEY=PATH"))), "As --set-file."],
    setLiteral: [pairs, "As --set-literal."],
    reuseValues: [flag, "Start from the values of the last deploy."],
    skipCrds: [flag, "Leave out the chart's crds/."],
    createNamespace: [
      flag,
      "Create its namespace if that is missing and no app brings it. The default is true.",
    ],
    from: [
      matching(
        /^(mlp|(kapp|helm|applyset|flux)(:.+)?|davit:.+)$/,
        "kapp, helm, mlp, applyset or flux, with :NAME if need be, or davit:NAME",
      ),
      "The tool to take the app over from, as TOOL[:NAME].",
    ],
    fromNamespace: [label, "The namespace of that tool's record. By default, the app's."],
    recreate: [flag, "Delete and create anew objects whose immutable fields changed."],
    forceConflicts: [flag, "Override values that others set in declared fields. The default is true."],
    validate: [
      oneOf<boolean | "strict" | "warn">(true, false, "strict", "warn"),
      "Dry-run new objects first. With warn, unknown fields are dropped.",
    ],
    preflight: [list(oneOf("PermissionValidation", "CRDUpgradeSafety")), "Checks of the plan."],
    wait: [
      flag,
      "Wait until it is ready. The default is true. An app that another needs is always waited for.",
    ],
    timeout: [duration, "From its start until it is ready. The default is 5m, and 0 is no limit."],
    grace: [duration, "For pods that crash, or lack an image or a Secret. The default is 30s."],
    atomic: [flag, "After a failure of the run, undo it in this app."],
    historyLimit: [amount, "The revisions to keep. The default is 10."],
    logs: [oneOf("all", "annotated", "none"), "Whose pods' logs a deploy shows."],
  },
  { refused },
);

const variable = scalar("text, a number, true or false", { type: ["string", "number", "boolean"] }, (one) =>
  one.value === null ? undefined : one,
);
const variables = named(/^[A-Za-z_][\w-]*$/, 'letters, digits, "_" and "-"', later(variable));
const apps = named(APP_NAME, AS_APP_NAME, layered(app));

const cluster = fields(
  {
    context: [
      later(text),
      "The context of the kubeconfig. By default, the one whose server was pinned, or the current one.",
    ],
    name: [later(text), "What output, davit.lock and ${cluster} call it. By default, its context."],
    variables: [variables, "Variables for this cluster alone."],
  },
  { example: "clusters: [{ context: NAME }]" },
);

const environment = fields(
  {
    clusters: [
      called("Each cluster", list(list(placed(cluster)))),
      "In the order of deploying. A list in the list is one step.",
    ],
    variables: [variables, "Variables for this environment."],
    apps: [apps, "Keys that replace those of an app in this environment."],
    shortLived: [flag, "Its clusters come and go, so it needs no pin."],
  },
  { required: ["clusters"], refused },
);

export const FILE = fields(
  {
    project: [later(label), "The name of the project."],
    namespace: [later(label), "Of the project's own record and lock."],
    variables: [variables, "Variables for every environment."],
    environments: [named(LABEL, AS_LABEL, environment), "What -e chooses from."],
    apps: [apps, "Each is an ordinary app of this name."],
  },
  { required: ["project", "namespace", "environments", "apps"], refused },
);

export type File = ValueOf<typeof FILE>;
export type AppKeys = ValueOf<typeof app>;

/** The JSON Schema of `davit.yaml`, for editors. */
export const projectSchema: JsonObject = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "davit.yaml",
  ...FILE.schema,
};
