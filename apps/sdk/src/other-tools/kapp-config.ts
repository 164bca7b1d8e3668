export {
  builtInConfig,
  isConfigDocument,
  KAPP_VERSION,
  wildcard as kappWildcard,
} from "@davit/config/internal";
