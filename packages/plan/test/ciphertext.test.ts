import { expect, test } from "vitest";
import { object, problemsOf } from "./support.ts";

const CIPHERTEXT =
  "ENC[AES256_GCM,data:3q2+7wA=,iv:Tm90IGEgcmVhbCBpdiwgYnV0IG9mIGl0cyBsZW5ndGg=,tag:Tm9yIGEgcmVhbCB0YWcuLg==,type:str]";
const secret = (text) => object("Secret db", { data: { a: btoa(text) } });

test.each([
  ["as it is", object("ConfigMap settings", { data: { a: CIPHERTEXT } })],
  ["in base64", secret(`a=${CIPHERTEXT}`)],
  ["encoded twice", secret(`auth: ${btoa(`me:${CIPHERTEXT}`)}`)],
])("ciphertext %s stops the run", (_, manifest) => {
  expect(problemsOf({ input: [manifest] })).toMatchObject([
    { code: "NOT_DECRYPTED", message: expect.stringContaining("data.a holds what SOPS encrypted") },
  ]);
});
