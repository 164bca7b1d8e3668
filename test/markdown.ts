import { readdirSync } from "node:fs";
import { join } from "node:path";
import GithubSlugger from "github-slugger";
import { marked } from "marked";
import { PACKAGES, ROOT, read } from "./support.ts";

const pagesIn = (folder, options = {}) =>
  readdirSync(join(ROOT, folder), { ...options, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(folder, file));

export const PAGES = [
  ...[".", "examples", ...PACKAGES.map(({ folder }) => folder)].flatMap((folder) => pagesIn(folder)),
  ...pagesIn("docs", { recursive: true }),
];

function tokensOf(page, ...types) {
  const tokens = [];
  void marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (types.includes(token.type)) tokens.push(token);
  });
  return tokens;
}

/** The fenced blocks in these languages, each with the line of its fence. */
export function blocksOf(page, ...languages) {
  const lines = read(page).split("\n");
  let line = 0;
  const nextFence = () =>
    (line = lines.findIndex((text, index) => index >= line && /^[\s>]*(```|~~~)/.test(text)) + 1);
  return tokensOf(page, "code")
    .filter(({ codeBlockStyle }) => codeBlockStyle !== "indented")
    .map(({ lang, text }) => {
      const block = { page, line: nextFence(), language: lang.split(" ")[0], text };
      nextFence();
      return block;
    })
    .filter(({ language }) => languages.includes(language));
}

export const linksOf = (page) => tokensOf(page, "link", "image").map(({ href }) => href);

/** The anchors that GitHub gives a page's headings. */
export function anchorsOf(page) {
  const slugger = new GithubSlugger();
  const plain = ({ tokens, text }) => (tokens ? tokens.map(plain).join("") : text);
  return tokensOf(page, "heading").map((heading) => slugger.slug(plain(heading)));
}

/** The words in a page's code, inline or fenced. */
export const namesIn = (page) =>
  new Set(tokensOf(page, "code", "codespan").flatMap(({ text }) => text.match(/[\w$]+/g) ?? []));
