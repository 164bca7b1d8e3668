// Rolls the declarations that tsc wrote to dist/types up into dist/sdk.d.ts.
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { extract, extractorConfig } from "../api-extractor.js";

const types = resolve("dist/types");
extract(
  extractorConfig(resolve("."), {
    entry: `${types}/apps/sdk/src/index.d.ts`,
    paths: {
      "@davit/*/internal": [`${types}/packages/*/src/internal.d.ts`],
      "@davit/*": [`${types}/packages/*/src/index.d.ts`],
    },
    dtsRollup: { enabled: true, untrimmedFilePath: resolve("dist/sdk.d.ts") },
  }),
);
rmSync(types, { recursive: true });
