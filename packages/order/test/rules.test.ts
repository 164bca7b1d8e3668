import { describe, expect, test } from "vitest";
import { orderApplies, orderDeletes } from "../src/index.ts";
import { applying, deleting, idOf, node, rule } from "./helpers.ts";

const db = node("Deployment shop/db", { groups: ["db"] });

test("before and after order an object against a group, and deletes follow in reverse", () => {
  const first = node("Job shop/first", { rules: [rule("apply before db")] });
  const last = node("Job shop/last", { rules: [rule("apply after db")] });
  const nodes = [first, db, last];
  const waits = applying(nodes);
  expect([waits(db, first), waits(last, db)]).toEqual([true, true]);
  expect(nodes.map(deleting(nodes))).toEqual([2, 1, 0]);
});

test("a delete rule leaves applies alone and outranks the reverse of an apply rule", () => {
  const backup = node("Job shop/backup", { rules: [rule("delete after db")] });
  expect(orderApplies([db, backup]).flatMap(({ after }) => after)).toEqual([]);
  const both = { ...backup, rules: [...backup.rules, rule("apply after db")] };
  expect(orderDeletes([db, both])).toEqual([[idOf(db)], [idOf(both)]]);
});

test("the reverse of an apply rule never deletes an operator before its custom resources", () => {
  const widget = node("Widget shop/w", { rules: [rule("apply before db")] });
  expect(orderDeletes([db, widget])).toEqual([[idOf(widget)], [idOf(db)]]);
});

test("a dependency is applied first and deleted last", () => {
  const config = node("ConfigMap shop/a", { dependsOn: [db] });
  expect(applying([db, config])(config, db)).toBe(true);
  expect(orderDeletes([db, config])).toEqual([[idOf(config)], [idOf(db)]]);
});

test("a dependency without a namespace is looked for in the object's own", () => {
  const web = node("Deployment shop/web", { dependsOn: [node("Deployment db")] });
  const stranger = node("Deployment other/web", { dependsOn: [node("Deployment db")] });
  const waits = applying([db, web, stranger]);
  expect([waits(web, db), waits(stranger, db)]).toEqual([true, false]);
});

test("an unknown group or dependency constrains nothing", () => {
  const web = node("Deployment shop/web", { rules: [rule("apply after db")], dependsOn: [db] });
  expect(orderApplies([web])).toEqual([{ id: idOf(web), after: [] }]);
});

test("a member of a group waits for the others, and not for itself", () => {
  const replica = node("Deployment shop/replica", { groups: ["db"], rules: [rule("apply after db")] });
  expect(applying([db, replica])(replica, db)).toBe(true);
});

test("two members that each wait for their group are a cycle", () => {
  const nodes = ["Job a", "Job b"].map((title) =>
    node(title, { groups: ["g"], rules: [rule("apply after g")] }),
  );
  expect(() => orderApplies(nodes)).toThrow("Job/a -> Job/b -> Job/a");
});

describe("a rule that may give way", () => {
  test("gives way to one with a higher priority", () => {
    const job = node("Job shop/j", { rules: [rule("apply before db", 2), rule("apply after db", 10)] });
    expect(applying([db, job])(job, db)).toBe(true);
  });

  test("gives way to the object's Namespace", () => {
    const namespace = node("Namespace shop", { rules: [rule("apply after db", 0)] });
    expect(applying([db, namespace])(db, namespace)).toBe(true);
  });

  test("outranks an advisory built-in rule", () => {
    const config = node("ConfigMap shop/a", { rules: [rule("apply after db", 0)] });
    expect(applying([db, config])(config, db)).toBe(true);
  });
});

describe("10,000 objects", () => {
  const many = (make) => Array.from({ length: 10_000 }, (_, index) => make(index));
  const edges = (nodes) => orderApplies(nodes).reduce((sum, { after }) => sum + after.length, 0);

  test("need a linear number of edges", () => {
    const kinds = ["ConfigMap", "Deployment", "Role", "RoleBinding", "Widget"];
    expect(edges(many((index) => node(`${kinds[index % 5]} shop/n${index}`)))).toBeLessThan(30_000);
  });

  test("need a linear number of edges where every other one contradicts a built-in rule", () => {
    const workload = (index) => node(`Deployment shop/n${index}`);
    const nodes = many((index) =>
      index % 2 ? node(`ConfigMap shop/n${index}`, { dependsOn: [workload(index - 1)] }) : workload(index),
    );
    expect(edges(nodes)).toBeLessThan(30_000);
  });

  test("may form one chain", () => {
    const nodes = many((index) => node(`Job n${index}`, { dependsOn: [node(`Job n${index + 1}`)] }));
    expect(orderApplies(nodes).map(({ id }) => id)).toEqual(nodes.map(idOf).reverse());
    expect(orderDeletes(nodes)).toHaveLength(10_000);
  });
});
