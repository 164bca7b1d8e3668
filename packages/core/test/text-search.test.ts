import { expect, test } from "vitest";
import { searchFor } from "../src/index.ts";

const others = (count: number) => Array.from({ length: count }, (_, index) => `other-${index}`);

test.each([0, 500])("finds each text that is in a string once, in their order, among %i others", (count) => {
  const texts = ["word", "password", "pass", "passwords", "sword", "pass", ...others(count)];
  const search = searchFor([...texts.keys()], (index) => texts[index] ?? "");

  expect(search("pass, or a password")).toEqual([0, 1, 2, 4, 5]);
  expect(search("word")).toEqual([0]);
  expect(search("pas")).toEqual([]);
  expect(search("")).toEqual([]);
});

test.each([0, 500])("finds an empty text in any string, among %i others", (count) => {
  const search = searchFor(["", ...others(count)], (text) => text);

  expect([search(""), search("any")]).toEqual([[""], [""]]);
});
