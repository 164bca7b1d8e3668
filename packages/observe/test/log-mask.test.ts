import { withDecrypted } from "@davit/core";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { diagnose } from "../src/index.ts";
import { LogMask } from "../src/pods/log-mask.ts";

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

test("a diagnosis masks a container's last words, and its log before that is cut", async () => {
  const terminated = { exitCode: 1, message: "bad password correct-horse" };
  const pod = object(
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
        containerStatuses: [{ name: "web", restartCount: 0, state: { terminated } }],
      },
    },
  );
  const logs = () => [`${"x".repeat(490)}correct-horse`];
  const { pods } = await diagnose(clusterWith([secret("db", "correct-horse")], { logs }), pod);
  expect(pods).toMatchObject([
    { message: expect.stringContaining("password ***"), logs: [`${"x".repeat(490)}***`] },
  ]);
});
