import type { Command } from "commander";
import { bashScript } from "./bash.ts";
import { fishScript } from "./fish.ts";
import { commandInfosOf } from "./command-info.ts";
import { zshScript } from "./zsh.ts";

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };

/** The script holds the whole grammar, so that a press of Tab starts no process and reaches no cluster. */
export function completionOf(program: Command, shell: keyof typeof SCRIPTS): string {
  return SCRIPTS[shell](commandInfosOf(program));
}
