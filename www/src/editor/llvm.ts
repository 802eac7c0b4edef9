// The LLVM mode. A line can be coloured without its neighbours, so only the lines on screen ever are.
import type { Extension } from "@codemirror/state";
import { EditorState } from "@codemirror/state";
import type { Tooltip, ViewUpdate } from "@codemirror/view";
import { Decoration, type EditorView, hoverTooltip, MatchDecorator, ViewPlugin } from "@codemirror/view";

/** Gives a line of explanation for a word, if there is one. */
export type Glossary = (word: string) => string | undefined;

const NAME = /(?:[-\w$.]+|"[^"]*")/.source;

/** The first that matches wins. */
const TOKENS: Record<string, string> = {
  comment: ";.*",
  label: `^${NAME}:`,
  local: `%${NAME}`,
  global: `[@$]${NAME}`,
  metadata: /[!#^][-\w$.]*/.source,
  string: /c?"[^"]*"?/.source,
  type: /(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|metadata|token)\b/.source,
  number: /-?\d[\w.+-]*|(?:x|true|false|null|undef|poison|zeroinitializer)\b/.source,
  keyword: /[a-zA-Z_][\w.]*/.source,
};

const marks: Decoration[] = Object.keys(TOKENS).map((kind) => Decoration.mark({ class: `tok-${kind}` }));

const tokens = new MatchDecorator({
  regexp: new RegExp(
    Object.values(TOKENS)
      .map((token) => `(${token})`)
      .join("|"),
    "g",
  ),
  decoration: (match) => marks[match.slice(1).findIndex((group) => group !== undefined)] ?? null,
});

const colours: Extension = ViewPlugin.define(
  (view) => ({
    decorations: tokens.createDeco(view),
    update(update: ViewUpdate): void {
      this.decorations = tokens.updateDeco(update, this.decorations);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

function explain(view: EditorView, at: number, glossary: Glossary): Tooltip | null {
  const word = view.state.wordAt(at);
  const text = word && glossary(view.state.sliceDoc(word.from, word.to));
  if (!word || !text) {
    return null;
  }
  const dom = Object.assign(document.createElement("div"), { className: "explanation", textContent: text });
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

export function llvm(glossary: Glossary): Extension {
  return [
    colours,
    hoverTooltip((view, at) => explain(view, at, glossary), { hoverTime: 500 }),
    EditorState.languageData.of(() => [{ commentTokens: { line: ";" }, wordChars: "%@!#$." }]),
  ];
}
