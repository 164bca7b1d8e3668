import { numberAt, parseJson, stringAt } from "@davit/core";
import type { Entry } from "../config/entry.ts";
import { credentialsFailed } from "../errors.ts";
import { bearer, type CredentialSource } from "./credentials.ts";

/** The `oidc` auth-provider. Refreshed tokens are kept in memory only. */
export function oidcProvider(user: Entry): CredentialSource {
  const setting = (key: string) => stringAt(user.fields, ["auth-provider", "config", key]);
  const [issuer, clientId] = ["idp-issuer-url", "client-id"].map(setting);
  let [idToken, refreshToken] = ["id-token", "refresh-token"].map(setting);
  return {
    renewable: true,
    async obtain() {
      try {
        if (idToken && expiryOf(idToken) < Date.now()) {
          if (!issuer || !clientId || !refreshToken) throw new Error("There is no way to refresh.");
          const { discovery, refreshTokenGrant } = await import("openid-client");
          const tokens = await refreshTokenGrant(await discovery(new URL(issuer), clientId), refreshToken);
          idToken = tokens.id_token;
          refreshToken = tokens.refresh_token ?? refreshToken;
        }
        if (idToken) return { authorization: bearer(idToken), expiresAt: expiryOf(idToken) };
      } catch {
        // The cause may quote the tokens.
      }
      throw credentialsFailed(
        "The OIDC id-token is missing or has expired, and could not be refreshed.",
        "Sign in again. If the issuer needs client-secret or idp-certificate-authority, use an exec plugin such as kubelogin.",
      );
    },
  };
}

/** In epoch milliseconds. A token that is not a JWT counts as expired. */
function expiryOf(token: string): number {
  const [, claims = "", ...signature] = token.split(".");
  if (signature.length !== 1) return 0;
  return (numberAt(parseJson(Buffer.from(claims, "base64url").toString()), ["exp"]) ?? Infinity) * 1000;
}
