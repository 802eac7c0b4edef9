// A read-only listing of rows that Rust has laid out: one side of a diff, or both merged.
// Only the rows on screen are decorated.
import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter, keymap } from "@codemirror/view";
import { hovering, light, lighting } from "./lines.ts";
import { type Glossary, llvm } from "./llvm.ts";

/** Mirrors `ListingEvent` in `web/src/glue.rs`. Rows count from 0. */
type ListingEvent = { Hover: number | undefined } | { Caret: number } | { Press: number };

interface Rows {
  /** One character for each row; a key of `LINES`, or a space. */
  signs: string;
  /** Each row's line number, or 0. */
  numbers: Uint32Array;
  /** How many digits the largest of them has. */
  digits: number;
  /** The changed words as triples of row, first column and end column, in order. */
  words: Uint32Array;
}

const LINES: Record<string, string> = {
  "+": "line-added",
  "-": "line-removed",
  "~": "line-filler",
  ">": "line-fold",
};
const changedWord: Decoration = Decoration.mark({ class: "changed-word" });

const setRows = StateEffect.define<Rows>();
const rows = StateField.define<Rows>({
  create: () => ({ signs: "", numbers: new Uint32Array(), digits: 0, words: new Uint32Array() }),
  update: (old, change) => change.effects.find((effect) => effect.is(setRows))?.value ?? old,
});

function rowAt(view: EditorView, at: number): number {
  return view.state.doc.lineAt(at).number - 1;
}

function decorate(view: EditorView): DecorationSet {
  const { signs, words } = view.state.field(rows);
  const [first, last] = [rowAt(view, view.viewport.from), rowAt(view, view.viewport.to)];
  const start = (row: number): number => view.state.doc.line(row + 1).from;
  const found: Range<Decoration>[] = [];
  for (let row = first; row <= last; row++) {
    const name = LINES[signs.charAt(row)];
    if (name) {
      found.push(Decoration.line({ class: name }).range(start(row)));
    }
  }
  for (let index = 0; index < words.length; index += 3) {
    const row = words[index] ?? 0;
    if (row >= first && row <= last) {
      const [from = 0, to = 0] = words.subarray(index + 1, index + 3);
      found.push(changedWord.range(start(row) + from, start(row) + to));
    }
  }
  return Decoration.set(found, true);
}

class Margin extends GutterMarker {
  private readonly text: string;

  constructor(view: EditorView, row: number) {
    super();
    const { signs, numbers, digits } = view.state.field(rows);
    const sign = signs.charAt(row);
    this.text = `${String(numbers[row] || "").padStart(digits)} ${sign === "+" || sign === "-" ? sign : " "}`;
    this.elementClass = LINES[sign] ?? "";
  }

  override eq(other: Margin): boolean {
    return this.text === other.text && this.elementClass === other.elementClass;
  }

  override toDOM(): Node {
    return document.createTextNode(this.text);
  }
}

export class Listing {
  private readonly view: EditorView;
  /** Where this listing was last put by the one that it follows. */
  private echo?: { top: number; left: number };

  constructor(parent: Element, label: string, glossary: Glossary, tell: (event: ListingEvent) => void) {
    const caret = (view: EditorView): number => rowAt(view, view.state.selection.main.head);
    const press = (view: EditorView): boolean => {
      tell({ Press: caret(view) });
      return true;
    };
    const extensions = [
      rows,
      EditorState.readOnly.of(true),
      EditorView.decorations.of(decorate),
      gutter({
        class: "sign-gutter",
        lineMarker: (view, line) => new Margin(view, rowAt(view, line.from)),
        lineMarkerChange: (update) => update.state.field(rows) !== update.startState.field(rows),
      }),
      keymap.of([{ key: "Enter", run: press }, ...standardKeymap, ...searchKeymap]),
      llvm(glossary),
      lighting,
      hovering((view, line) => tell({ Hover: line && rowAt(view, line.from) })),
      EditorView.domEventObservers({ click: (_event, view) => press(view) }),
      EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
      EditorView.updateListener.of(({ view, transactions }) => {
        if (transactions.some((change) => change.isUserEvent("select"))) {
          tell({ Caret: caret(view) });
        }
      }),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  /** Replaces only the stretch that differs, which keeps the scroll position and the caret. */
  show(text: string, signs: string, numbers: Uint32Array, words: Uint32Array): void {
    const old = this.view.state.doc.toString();
    const shortest = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === text[head]) {
      head++;
    }
    while (head + tail < shortest && old[old.length - tail - 1] === text[text.length - tail - 1]) {
      tail++;
    }
    const digits = String(numbers.reduce((a, b) => Math.max(a, b), 0) || "").length;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      // The arrays are views of WebAssembly's memory, which is about to be reused.
      effects: setRows.of({ signs, numbers: numbers.slice(), digits, words: words.slice() }),
    });
  }

  light(lit: Uint32Array, reveal: boolean): void {
    const { doc } = this.view.state;
    const offsets = [...lit].filter((row) => row < doc.lines).map((row) => doc.line(row + 1).from);
    light(this.view, offsets, reveal);
  }

  /** Scrolls whenever `other` does. */
  follow(other: Listing): void {
    const [mine, theirs] = [this.view.scrollDOM, other.view.scrollDOM];
    theirs.addEventListener("scroll", () => {
      // A scroll that only echoes ours must not come back, since the two may differ in width.
      if (theirs.scrollTop !== other.echo?.top || theirs.scrollLeft !== other.echo.left) {
        mine.scrollTo(theirs.scrollLeft, theirs.scrollTop);
        this.echo = { top: mine.scrollTop, left: mine.scrollLeft };
      }
      other.echo = undefined;
    });
  }

  destroy(): void {
    this.view.destroy();
  }
}
