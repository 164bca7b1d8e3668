import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { failureOf, setUp, uniqueName } from "./support.ts";

const { configMap, crd, deployment, namespace, widget } = samples;
const writtenBy = (proxy) => proxy.writes().map(({ path }) => path.split("/").at(-1));

test("an invalid object in a new Namespace is found before the others in it are written", async () => {
  const { deploy, proxy } = await setUp();
  const name = uniqueName("new");
  const invalid = deployment({ name: "web", namespace: name }, { spec: { replicas: -1 } });
  const { problems } = await failureOf(
    deploy([namespace(name), configMap({ name: "settings", namespace: name }), invalid]),
  );
  expect(problems).toMatchObject([{ code: "REJECTED", field: ["spec", "replicas"] }]);
  expect(writtenBy(proxy)).toContain(name);
  expect(writtenBy(proxy)).not.toContain("settings");
});

test.each([
  [true, false],
  [false, true],
])(
  "with validate %s, the valid instances of a new CRD are written beside an invalid one: %s",
  async (validate, written) => {
    const { admin, deploy, proxy } = await setUp();
    const definition = crd({
      schema: { type: "object", properties: { size: { type: "integer", minimum: 1 } } },
    });
    const input = [
      definition,
      widget(definition, "good", { size: 1 }),
      widget(definition, "bad", { size: 0 }),
    ];
    expect(await failureOf(deploy(input, { validate }))).toMatchObject({ code: "REJECTED" });
    expect(writtenBy(proxy).includes("good")).toBe(written);
    await admin.api.delete(definition);
  },
);
