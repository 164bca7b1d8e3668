// The same library, compiled for older engines. The main build makes its parser's state with an object spread,
// to which Node 20 gives a new hidden class on each call: over many documents it is three times slower.
export {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from "js-yaml/browser";
