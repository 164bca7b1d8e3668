import { devNull } from "node:os";
import fc from "fast-check";

// A test that forgets to name its cluster must find none, rather than the contributor's own.
process.env.KUBECONFIG = devNull;
delete process.env.KUBERNETES_SERVICE_HOST;

fc.configureGlobal({ seed: Number(process.env.DAVIT_TEST_SEED ?? 1) });
