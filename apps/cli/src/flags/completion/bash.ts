import { type CommandInfo, quoted, type Value, valueFlagsOf } from "./command-info.ts";

function offer(value: Value | undefined): string {
  if (value === "file") return "mode=-f";
  if (value === "dir") return "mode=-d";
  return `words=${quoted(typeof value === "object" ? value.join(" ") : "")}`;
}

function caseOf({ path, commands, flags, operand }: CommandInfo): string {
  const values = flags.flatMap(({ names, value, variadic }) => {
    const patterns = names.map((name) => (variadic ? `${name}:*` : `${name}:0`));
    return value ? [`        ${patterns.join("|")}) ${offer(value)} ;;`] : [];
  });
  const next = commands.length > 0 ? commands.map(({ name }) => name) : operand;
  return `    ${quoted(path)})
      flags=${quoted(flags.flatMap(({ names }) => names.at(-1) ?? []).join(" "))}
      case $flag:$distance in
${[...values, `        *) ${next ? offer(next) : "words=$flags"} ;;`].join("\n")}
      esac ;;`;
}

/** It does not need the bash-completion package. */
export function bashScript(infos: readonly CommandInfo[]): string {
  return `# bash completion for davit
_davit() {
  local current=\${COMP_WORDS[COMP_CWORD]} command=davit flag= distance=0 flags= words= mode= word
  # bash makes three words of --flag=value.
  [[ $current == = ]] && current=
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
      =) continue ;;
      -?*) flag=$word distance=0; continue ;;
    esac
    distance=$((distance + 1))
    case $flag:$distance in ${valueFlagsOf(infos)
      .map((name) => `${name}:1`)
      .join("|")}) continue ;; esac
    case "$command $word" in ${infos.map(({ path }) => quoted(path)).join("|")}) command="$command $word" ;; esac
  done
  case $command in
${infos.map(caseOf).join("\n")}
  esac
  [[ $current == -* ]] && words=$flags mode=
  COMPREPLY=()
  if [[ $mode ]]; then
    compopt -o filenames 2>/dev/null
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "$mode" -- "$current")
  else
    COMPREPLY=($(compgen -W "$words" -- "$current"))
  fi
}
complete -F _davit davit
`;
}
