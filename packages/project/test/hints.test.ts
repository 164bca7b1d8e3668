import { expect, test } from "vitest";
import { missingPaths, parseEnvironment } from "../src/index.ts";

function problemsWith({ clusters = "[{ context: eu }]", files = "." }) {
  const text = `project: shop\nnamespace: shop\nenvironments:\n  prod:\n    clusters: ${clusters}\napps:\n  web:\n    files: ${files}\n`;
  try {
    return missingPaths(parseEnvironment(text, { file: "davit.yaml", name: "prod" }).clusters[0].apps);
  } catch (error) {
    return error.problems;
  }
}

test.for([
  [{ clusters: "[eu]" }, "Each cluster must be a map. Write it as in clusters: [{ context: NAME }]."],
  [{ files: "web/*.yaml" }, "A path is no pattern."],
  [{ files: "$ENV/web" }, "A variable is written ${name}."],
  [{ files: "{{ .Values.folder }}" }, "The file is no template."],
  [{ files: "{{ .Environment.Name }}/web" }, "The file is no template."],
  [{ files: "a\n<<<<<<< HEAD\n    needs: b\n=======\n>>>>>>> theirs" }, "merge conflict"],
])("%j is refused with the way to write it", ([keys, expected]) => {
  expect(problemsWith(keys).map(({ message, hint }) => `${message} ${hint}`)).toEqual([
    expect.stringContaining(expected),
  ]);
});
