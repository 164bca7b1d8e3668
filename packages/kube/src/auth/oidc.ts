import { objectAt } from "@davit/core";
import type { Entry } from "../config/entry.ts";
import { credentialsFailed } from "../errors.ts";
import type { CredentialSource } from "./credentials.ts";

/** The `auth-provider` section. kubectl has dropped every provider but oidc in favour of exec plugins. */
export function authProvider(user: Entry): CredentialSource {
  const name = user.text("auth-provider", "name");
  if (name !== "oidc")
    throw user.invalid(`the auth-provider "${name ?? ""}" must give way to an exec plugin`);
  const issuer = user.text("auth-provider", "config", "idp-issuer-url") ?? "";
  // client-node keeps refreshed tokens in this object, and cannot refresh if the issuer is a string.
  const config: Record<string, unknown> = {
    ...objectAt(user.fields, ["auth-provider", "config"]),
    "idp-issuer-url": URL.canParse(issuer) ? new URL(issuer) : undefined,
  };
  return {
    renewable: true,
    async obtain() {
      // The package's index loads every generated API, which takes twenty times as long as this module.
      const { OpenIDConnectAuth } = await import("@kubernetes/client-node/dist/oidc_auth.js");
      const headers: Record<string, string> = {};
      try {
        const account = { name: user.origin.name, authProvider: { name, config } };
        await new OpenIDConnectAuth().applyAuthentication(account, { headers });
        const token = config["id-token"];
        if (headers.Authorization && typeof token === "string") {
          const expiresAt = OpenIDConnectAuth.expirationFromToken(token) * 1000;
          return { authorization: headers.Authorization, expiresAt };
        }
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
