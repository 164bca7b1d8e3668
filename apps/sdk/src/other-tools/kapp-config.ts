// What a stand-in for kapp needs to know of its name patterns and its version.
export { KAPP_VERSION, wildcard as kappWildcard } from "@davit/config/internal";
