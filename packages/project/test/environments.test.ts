import { describe, expect, test } from "vitest";
import { appsOf, fileOf, HEAD, lineOf, parse, problemsOf } from "./support.ts";

const withValue = (value, keys) => ({ apps: { api: { chart: "c", values: { value } } }, ...keys });

describe("variables", () => {
  const variables = { count: 2, on: false, word: "2", own: "in-${environment}", raw: "$${count}" };

  test.each([
    ["${project}/${environment}/${cluster}", "shop/prod/eu"],
    ["${count}", 2],
    ["${on}", false],
    ["${word}", "2"],
    ["${count}${count}", "22"],
    ["${own}", "in-prod"],
    ["$${count} $count $$", "${count} $count $$"],
    ["${raw}", "${count}"],
  ])("%s gives %j", (text, value) => {
    expect(appsOf(withValue(text, { variables }))[0].input.values).toEqual([{ value }]);
  });

  test("a cluster's win over the environment's, and those over the project's", () => {
    const clusters = [{ name: "eu", variables: { c: "cluster" } }, { name: "us" }];
    const keys = {
      variables: { a: "all", b: "all", c: "all" },
      prod: { clusters, variables: { b: "prod", c: "prod" } },
    };
    const found = parse(fileOf(withValue("${a} ${b} ${c}", keys))).clusters;
    expect(found.map(({ apps }) => apps[0].input.values[0].value)).toEqual([
      "all prod cluster",
      "all prod prod",
    ]);
  });

  test.each([
    ["${enviroment}", "MISSING_VARIABLE 7: There is no variable enviroment."],
    ["${PATH}", "MISSING_VARIABLE 7: There is no variable PATH."],
    ["${a:-b}", "MISSING_VARIABLE 7: ${a:-b} is not of the form ${name}."],
    ["${project", "MISSING_VARIABLE 7: ${project is not of the form ${name}."],
    ["${project}", 'INVALID_PROJECT 7: wait must be true or false, and is "shop".'],
  ])("%s is refused", (text, line) => {
    expect(problemsOf(`${HEAD}apps:\n  api:\n    wait: ${text}\n    files: a`).map(lineOf)).toEqual([line]);
  });

  test.each([
    [{ cluster: "a" }, "The variable cluster is built in."],
    [{ a: "x", b: "${a}" }, "There is no variable a."],
    [{ a: [1] }, "a must be text, a number, true or false."],
  ])("%j cannot be set", (given, message) => {
    expect(problemsOf(fileOf({ variables: given }))).toMatchObject([{ message }]);
  });

  test("a problem of every cluster is reported once", () => {
    const prod = { clusters: [{ name: "eu" }, { name: "us" }] };
    expect(problemsOf(fileOf(withValue("${none}", { prod })))).toHaveLength(1);
  });
});

describe("overrides", () => {
  test("a key replaces the app's, a list too, and the others stay", () => {
    const apps = { api: { files: ["a", "b"], namespace: "one", wait: false } };
    const [api] = appsOf({ apps, prod: { apps: { api: { files: "c", namespace: "two" } } } });
    expect(api).toMatchObject({ namespace: "two", input: { files: ["c"] }, options: { wait: false } });
  });

  test("a key that is replaced may name a variable that only other environments have", () => {
    const [api] = appsOf({
      apps: { api: { files: "${elsewhere}" } },
      prod: { apps: { api: { files: "c" } } },
    });
    expect(api.input.files).toEqual(["c"]);
  });

  test("an app that is left out is not needed, and may name any variable", () => {
    const apps = { db: { files: "${elsewhere}" }, api: { files: "a", needs: "db" } };
    const found = appsOf({ apps, prod: { apps: { db: { enabled: false } } } });
    expect(found).toMatchObject([{ name: "api", namespace: "shop-system", needs: [] }]);
  });

  test("a variable leaves an app out of one cluster", () => {
    const prod = {
      variables: { on: true },
      clusters: [{ name: "eu" }, { name: "us", variables: { on: false } }],
    };
    const { clusters } = parse(fileOf({ prod, apps: { api: { files: "a", enabled: "${on}" } } }));
    expect(clusters.map(({ apps }) => apps.length)).toEqual([1, 0]);
  });

  test("an app that the project lacks is refused", () => {
    expect(problemsOf(fileOf({ prod: { apps: { apii: { enabled: false } } } }))).toMatchObject([
      { message: "There is no app apii.", hint: expect.stringContaining("api") },
    ]);
  });
});

describe("clusters", () => {
  test.each([
    [{}, ["1 prod undefined"]],
    [
      [{ context: "a" }, { context: "b", name: "us" }],
      ["1 a a", "2 us b"],
    ],
    [[{ context: "${project}-${environment}" }], ["1 shop-prod shop-prod"]],
    [
      [{ name: "a" }, [], [{ name: "b" }, { name: "c" }]],
      ["1 a undefined", "2 b undefined", "2 c undefined"],
    ],
  ])("%j", (clusters, expected) => {
    const found = parse(fileOf({ prod: { clusters } })).clusters;
    expect(found.map(({ step, name, context }) => `${step} ${name} ${context}`)).toEqual(expected);
  });

  test.each([
    [[], "Environment prod has no cluster."],
    [[{ context: "a" }, { name: "a" }], "Two clusters are called a."],
    [["eu"], "Each cluster must be a map."],
  ])("%j is refused", (clusters, message) => {
    expect(problemsOf(fileOf({ prod: { clusters } }))).toMatchObject([{ message }]);
  });

  test("an environment is short-lived only if it says so", () => {
    expect([{}, { shortLived: true }].map((prod) => parse(fileOf({ prod })).shortLived)).toEqual([
      false,
      true,
    ]);
  });

  test("an unknown environment is refused", () => {
    expect(problemsOf(fileOf({}), "staging")).toMatchObject([
      { message: "There is no environment staging.", hint: "It has: prod." },
    ]);
  });
});

describe("needs", () => {
  /** The first app is at line 6. */
  const textOf = (needs) =>
    `${HEAD}apps:\n${Object.entries(needs)
      .map(([name, list]) => `  ${name}: {files: f, needs: [${String(list)}]}\n`)
      .join("")}`;

  test.each([
    [{ b: "", a: "" }, "b a"],
    [{ a: "c", b: "", c: "" }, "c a b"],
    [{ a: "b, c, b", b: "d", c: "d", d: "" }, "d b c a"],
  ])("%j gives the order %s", (needs, order) => {
    expect(
      parse(textOf(needs))
        .clusters[0].apps.map(({ name }) => name)
        .join(" "),
    ).toBe(order);
  });

  test.each([
    [{ a: "a" }, "ORDER_CYCLE 6: The needs go round in a circle: a → a."],
    [{ z: "a", a: "b", b: "c", c: "a" }, "ORDER_CYCLE 7: The needs go round in a circle: a → b → c → a."],
    [{ a: "", b: "x" }, "INVALID_PROJECT 7: There is no app x."],
  ])("%j is refused", (needs, line) => {
    expect(problemsOf(textOf(needs)).map(lineOf)).toEqual([line]);
  });
});
