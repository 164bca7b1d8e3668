/** The label by which kapp tells an app's pods from others'. */
export interface Labelling {
  readonly key: string;
  readonly value: string;
  /** Whether the built-in rules add it to new selectors. */
  readonly scopesSelectors: boolean;
}
