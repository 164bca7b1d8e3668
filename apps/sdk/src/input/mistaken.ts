import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Problem } from "@davit/core";

/** The problems of reading these paths as manifests, with those of a chart or its values as one that says so. */
export function withRightFlag(
  problems: readonly Problem[],
  paths: readonly string[],
  hasChart: boolean,
): Problem[] {
  const isChart = (path: string) =>
    existsSync(join(path, "Chart.yaml")) || /\.tgz$|^oci:|(?:^|\/)Chart\.yaml$/.test(path);
  const isValues = (path: string) =>
    (hasChart || /values/i.test(basename(path))) &&
    problems.some(
      ({ source, message }) => source?.file === path && message.includes("no apiVersion and no kind"),
    );
  const mistakes = (problems.length > 0 ? paths : []).flatMap((file): Problem | [] => {
    const problem = { code: "INVALID_OPTION", source: { file } } as const;
    if (isChart(file))
      return {
        ...problem,
        message: "This is a Helm chart, and -f takes manifests.",
        hint: "Pass it with --chart.",
      };
    return isValues(file)
      ? {
          ...problem,
          message: "This looks like a chart's values, and -f takes manifests.",
          hint: "Pass it with --values, beside --chart.",
        }
      : [];
  });
  const isExplained = ({ source }: Problem) =>
    mistakes.some((one) => source?.file.startsWith(one.source?.file.replace(/^\.\/|^\.$/, "") ?? ""));
  return [...mistakes, ...problems.filter((problem) => !isExplained(problem))];
}
