export function loadYaml(): typeof import("yaml");
export function loadYamlUtil(): typeof import("yaml/util");
