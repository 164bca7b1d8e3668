export function loadCel(): typeof import("@marcbachmann/cel-js").Environment;
export function loadRe2(): typeof import("re2js").RE2JS;
