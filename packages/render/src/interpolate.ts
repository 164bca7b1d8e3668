import { basename, join } from "node:path";
import { throwIfAny } from "@davit/core";
import {
  type Findings,
  lastOfEachName,
  type Rendered,
  readTemplates,
  STDIN,
  type TemplateOptions,
} from "./templates.ts";

export interface RenderOptions extends TemplateOptions {
  /** The folder that the results are meant for. */
  readonly out: string;
}

/** Fills the placeholders of files, folders and `-`. It writes nothing, and rejects with every problem. */
export async function interpolate(paths: readonly string[], options: RenderOptions): Promise<Rendered> {
  const findings: Findings = { problems: [], warnings: [] };
  const templates = await readTemplates(paths, options, findings);
  throwIfAny(findings.problems);
  const outputs = templates.map(({ path, text }) => ({
    path: join(options.out, path === STDIN ? "output.yaml" : basename(path)),
    text,
    from: path,
  }));
  return { files: lastOfEachName(outputs, findings), warnings: findings.warnings };
}
