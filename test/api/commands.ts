import { createProgram } from "../../apps/cli/src/program.ts";

/** The native commands with their operands and flags, hidden ones too. The wording of the help is left out. */
export function commandsReport() {
  const program = createProgram({ env: {} }, async () => {});
  return `# The commands and flags of davit\n\n${sectionsOf(program, "davit").join("\n")}`;
}

function sectionsOf(command, path) {
  const usage = [path, ...command.registeredArguments.map(operandOf)].join(" ");
  const flags = command.options.toSorted((a, b) => (a.long < b.long ? -1 : 1)).map(flagOf);
  // Hidden commands only refuse another tool's word.
  const children = command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => command.commands.includes(child));
  return [
    `\`\`\`\n${[usage, ...flags].join("\n  ")}\n\`\`\`\n`,
    ...children.flatMap((child) => sectionsOf(child, `${path} ${child.name()}`)),
  ];
}

function operandOf(operand) {
  const name = `${operand.argChoices?.join("|") ?? operand.name()}${operand.variadic ? "..." : ""}`;
  return operand.required ? `<${name}>` : `[${name}]`;
}

function flagOf({ flags, mandatory, argChoices, defaultValue, envVar }) {
  const notes = [
    mandatory && "required",
    argChoices?.join("|"),
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
    envVar && `or $${envVar}`,
  ].filter(Boolean);
  return notes.length > 0 ? `${flags}  (${notes.join(", ")})` : flags;
}
