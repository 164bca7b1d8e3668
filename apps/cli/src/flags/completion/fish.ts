import { type CommandInfo, quoted, type Value, valueFlagsOf } from "./command-info.ts";

function offer(value: Value): string {
  if (typeof value === "object") return `-f -a ${quoted(value.join(" "))}`;
  return { file: "-F", dir: "-f -a '(__fish_complete_directories)'", text: "-f" }[value];
}

function rulesOf({ path, commands, flags, operand }: CommandInfo): string[] {
  const more = flags.find(({ variadic }) => variadic)?.value ?? operand;
  return [
    ...commands.map(({ name, summary }) => `-a ${name} -d ${quoted(summary)}`),
    ...flags.map(({ names, summary, value }) => {
      const spellings = names.map((name) => name.replace(/^--?/, name.startsWith("--") ? "-l " : "-s "));
      return `${spellings.join(" ")}${value ? ` -r ${offer(value)}` : ""} -d ${quoted(summary)}`;
    }),
    ...(more ? [offer(more)] : []),
  ].map((rule) => `complete -c davit -n '__davit_at ${path}' ${rule}`);
}

export function fishScript(infos: readonly CommandInfo[]): string {
  return `# fish completion for davit
function __davit_at
  set -l path davit
  set -l previous ''
  for word in (commandline -opc)[2..-1]
    if not contains -- $previous ${valueFlagsOf(infos).join(" ")}
      and contains -- "$path $word" ${infos.map(({ path }) => quoted(path)).join(" ")}
      set path "$path $word"
    end
    set previous $word
  end
  test "$path" = "$argv"
end
complete -c davit -f
${infos.flatMap(rulesOf).join("\n")}
`;
}
