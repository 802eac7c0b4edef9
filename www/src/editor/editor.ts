// The editor. It owns the text: Rust hears of each edit, and asks for the whole only to save or share it.
// Offsets count UTF-16 units.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import type { ViewUpdate } from "@codemirror/view";
import { EditorView, GutterMarker, gutter, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { hovering, light, lighting, Marks } from "./lines.ts";
import { type Glossary, llvm } from "./llvm.ts";

/** Mirrors `EditorEvent` in `web/src/glue.rs`. */
type EditorEvent =
  { Change: { edits: Edit[]; at: number; line: [number, number] } } | { Hover: [number, number] | undefined };

interface Edit {
  Splice: { from: number; to: number; insert: string };
}

interface Dot {
  at: number;
  applied: boolean;
  text: string;
}

class RemarkDot extends GutterMarker {
  constructor(private readonly dot: Dot) {
    super();
    this.elementClass = dot.applied ? "remark-dot applied" : "remark-dot";
  }

  override toDOM(): Node {
    return Object.assign(document.createElement("div"), { title: this.dot.text });
  }
}

const dots = new Marks<GutterMarker>();

function change(update: ViewUpdate): EditorEvent {
  const edits: Edit[] = [];
  let at = update.state.selection.main.head;
  update.changes.iterChanges((from, to, start, _end, text) => {
    edits.push({ Splice: { from, to, insert: text.toString() } });
    // After a paste, where it starts matters more than where the caret ends up.
    at = text.lines > 2 ? Math.min(at, start) : at;
  });
  const { from, to } = update.state.doc.lineAt(at);
  // Last first, so that no splice moves the ones after it.
  return { Change: { edits: edits.reverse(), at, line: [from, to] } };
}

/** A permalink that would replace the whole text is opened instead, as from the address bar. */
function followLink(event: ClipboardEvent, { state }: EditorView): boolean {
  const pasted = event.clipboardData?.getData("text/plain") ?? "";
  const fragment = /^\s*(?:https?:[^\s#]+)?(#(?:v\d+\.|lesson=)\S+)\s*$/.exec(pasted)?.[1];
  const { from, to } = state.selection.main;
  if (!fragment || to - from < state.doc.length) {
    return false;
  }
  location.hash = fragment;
  return true;
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(
    parent: Element,
    label: string,
    hint: string,
    glossary: Glossary,
    tell: (event: EditorEvent) => void,
  ) {
    this.extensions = [
      lineNumbers(),
      dots.field,
      gutter({ class: "remark-gutter", markers: (view) => view.state.field(dots.field) }),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      placeholder(hint),
      llvm(glossary),
      lighting,
      hovering((_view, line) => tell({ Hover: line && [line.from, line.to] })),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged || update.transactions.some((each) => each.isUserEvent("select"))) {
          tell(change(update));
        }
      }),
      // The page opens a dropped file, where CodeMirror would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.domEventHandlers({ paste: followLink }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  /** Starts afresh, with nothing to undo. Line ends become `\n`. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.goTo(0, false);
  }

  text(): string {
    return this.view.state.doc.toString();
  }

  /** The first and last offset of the line that holds `at`. */
  line(at: number): Uint32Array {
    const { from, to } = this.view.state.doc.lineAt(Math.min(at, this.size()));
    return Uint32Array.of(from, to);
  }

  size(): number {
    return this.view.state.doc.length;
  }

  underline(problems: Diagnostic[]): void {
    const inside = problems.filter(({ to }) => to <= this.size());
    this.view.dispatch(setDiagnostics(this.view.state, inside));
  }

  showDots(remarks: Dot[]): void {
    dots.set(
      this.view,
      remarks.map((dot) => [dot.at, new RemarkDot(dot)]),
    );
  }

  light(offsets: Uint32Array, reveal: boolean): void {
    light(this.view, [...offsets], reveal);
  }

  /** Moves the caret without reporting it. */
  goTo(at: number, focus: boolean): void {
    const anchor = Math.min(at, this.size());
    const effects = EditorView.scrollIntoView(anchor, focus ? { y: "center" } : { y: "start", yMargin: 26 });
    this.view.dispatch({ selection: { anchor }, effects });
    if (focus) {
      this.view.focus();
    }
  }

  destroy(): void {
    this.view.destroy();
  }
}
