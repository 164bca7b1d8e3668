/** Each command of a front end, parents first, with its whole name and the flags that it inherits. */
export function commandsOf(spec, parent) {
  const name = parent ? `${parent.name} ${spec.name}` : spec.name;
  const command = { ...spec, name, flags: { ...parent?.flags, ...spec.flags } };
  return [command, ...(spec.commands ?? []).flatMap((child) => commandsOf(child, command))];
}
