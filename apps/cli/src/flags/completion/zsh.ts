import { type Flag, type CommandInfo, quoted, type Value } from "./command-info.ts";

const functionOf = (path: string) => `_${path.replaceAll(" ", "_")}`;

function actionOf(value: Value): string {
  if (typeof value === "object") return `(${value.join(" ")})`;
  return { file: "_files", dir: "_files -/", text: " " }[value];
}

function specsOf({ names, summary, value, optional }: Flag): string[] {
  const description = `[${summary.replace(/[[\]:]/g, "\\$&")}]`;
  const takes = value ? `${optional ? "::" : ":"}value:${actionOf(value)}` : "";
  return names.map(
    (name) => `*${name}${value ? (name.startsWith("--") ? "=" : "+") : ""}${description}${takes}`,
  );
}

function definitionOf({ path, commands, flags, operand }: CommandInfo): string {
  const more = flags.find(({ variadic }) => variadic)?.value ?? operand;
  const rest =
    commands.length > 0 ? ["1: :->command", "*:: :->rest"] : more ? [`*:value:${actionOf(more)}`] : [];
  const specs = [...flags.flatMap(specsOf), ...rest].map(quoted).join(" \\\n    ");
  if (commands.length === 0) return `${functionOf(path)}() {\n  _arguments \\\n    ${specs}\n}`;
  return `${functionOf(path)}() {
  local curcontext=$curcontext state line
  local -a commands=(${commands.map(({ name, summary }) => quoted(`${name}:${summary}`)).join(" ")})
  _arguments -C \\
    ${specs}
  case $state in
    command) _describe command commands ;;
    rest) (( $+functions[${functionOf(path)}_$words[1]] )) && ${functionOf(path)}_$words[1] ;;
  esac
}`;
}

/** It can be sourced, or saved as `_davit` in a folder of `fpath`. */
export function zshScript(infos: readonly CommandInfo[]): string {
  return `#compdef davit
${infos.map(definitionOf).join("\n")}
if [[ $funcstack[1] == _davit ]]; then _davit "$@"; else compdef _davit davit; fi
`;
}
