// What a stand-in for kapp needs to know of its Config, its name patterns and its version.
export {
  builtInConfig,
  isConfigDocument,
  KAPP_VERSION,
  wildcard as kappWildcard,
} from "@davit/config/internal";
