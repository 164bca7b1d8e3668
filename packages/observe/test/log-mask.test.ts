import { DavitError, withDecrypted } from "@davit/core";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { diagnose } from "../src/index.ts";
import { LogMask } from "../src/pods/log-mask.ts";
import { readLogs } from "../src/pods/logs.ts";

const { configMap, deployment, object } = samples;

const base64 = (text) => Buffer.from(text).toString("base64");
const secret = (name, ...values) =>
  object("v1", "Secret", name, { data: Object.fromEntries(values.map(base64).entries()) });
const decrypted = (resource, text) => withDecrypted(resource, (_path, value) => value === text);

test.each([
  [["correct-horse"], "a correct-horse, b correct-horse", "a ***, b ***"],
  [["correct-horse\n"], "is correct-horse.", "is ***."],
  [["correct-horse"], `Basic ${base64("correct-horse")}`, "Basic ***"],
  [['a"b/c d'], '{"p":"a\\"b/c d"} db://me:a%22b%2Fc%20d@host', '{"p":"***"} db://me:***@host'],
  [["BEGIN\r\n  MIIEvQIBADAN\r\nEND"], "key: MIIEvQIBADAN", "key: ***"],
  [["horse", "horse-battery", "battery-staple"], "a horse-battery-staple!", "a ***!"],
  [["p&ss (word)"], '{"p":"p\\u0026ss (word)"} ?p=p%26ss+%28word%29', '{"p":"***"} ?p=***'],
  [["true", "false"], '{"ok":true,"late":false}', '{"ok":true,"late":false}'],
  [["on", ""], "listening on 80: invalid character 'x'", "listening on 80: invalid character 'x'"],
])("with the values %j, %s is shown as %s", (values, line, shown) => {
  expect(new LogMask({}, { known: [secret("db", ...values)] }).apply(line)).toBe(shown);
});

const clusterWith = (objects, more) => ({
  get: async ({ name }) => objects.find(({ metadata }) => metadata.name === name),
  list: async ({ kind }) => ({
    items: objects.filter((one) => one.kind === kind).map(({ spec: _spec, ...head }) => head),
  }),
  ...more,
});

test("a pod's values are those of its Secrets, and what was decrypted in its ConfigMaps and its workload", async () => {
  const env = [
    { name: "A", value: "inline-token" },
    { name: "B", value: "plain" },
  ];
  const envFrom = [
    { secretRef: { name: "db", optional: true } },
    { secretRef: { name: "absent", optional: true } },
    { configMapRef: { name: "settings" } },
  ];
  const spec = { containers: [{ name: "web", env, envFrom }] };
  const workload = decrypted(deployment({ name: "web", uid: "1" }, { pod: spec }), "inline-token");
  const settings = decrypted(configMap("settings", { a: "map-token", b: "visible" }), "map-token");
  const ownerReferences = [{ apiVersion: "apps/v1", kind: "Deployment", name: "web", uid: "1" }];
  const mask = new LogMask(clusterWith([workload, settings, secret("db", "correct-horse")]), {});
  await mask.learn(object("v1", "Pod", { name: "web-1", uid: "2", ownerReferences }, { spec }));
  expect(mask.apply("correct-horse map-token inline-token visible plain")).toBe("*** *** *** visible plain");
});

const podSaying = (message) =>
  object(
    "v1",
    "Pod",
    { name: "web", uid: "1" },
    {
      spec: {
        restartPolicy: "Never",
        containers: [{ name: "web", envFrom: [{ secretRef: { name: "db" } }] }],
      },
      status: {
        phase: "Failed",
        containerStatuses: [
          { name: "web", restartCount: 0, state: { terminated: { exitCode: 1, message } } },
        ],
      },
    },
  );

test("a diagnosis masks a container's last words, its events and its log before they are cut", async () => {
  const token = `token-${"z".repeat(600)}`;
  const said = `bad password ${token}`;
  const event = object("v1", "Event", "probe", { message: said });
  const cluster = clusterWith([secret("db", token), event], { logs: () => [said] });
  const masked = expect.stringContaining("bad password ***");
  expect(await diagnose(cluster, podSaying(said))).toMatchObject({
    pods: [{ message: masked, logs: [masked] }],
    events: [{ message: masked }],
  });
});

test("what a container said is not shown while its Secret cannot be read for a fault", async () => {
  const pod = podSaying("correct-horse");
  const cluster = clusterWith([], {
    get: () => Promise.reject(new DavitError({ code: "API_ERROR", message: "etcd is busy" })),
    list: async ({ kind }) => ({ items: kind === "Pod" ? [pod] : [] }),
    logs: () => ["correct-horse"],
  });
  expect(JSON.stringify(await diagnose(cluster, pod))).not.toContain("correct-horse");
  const lines = readLogs(cluster, { namespaces: [""], choose: async () => () => true });
  await expect(lines.next()).rejects.toThrow("etcd is busy");
});
