// What the editor and the listings share: marking lines, and telling which line the user points at.
import type { Extension, RangeValue, StateEffectType } from "@codemirror/state";
import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** Marks that Rust replaces as a whole, and that move with the text in between. */
export class Marks<T extends RangeValue> {
  private readonly replace: StateEffectType<RangeSet<T>> = StateEffect.define();

  readonly field: StateField<RangeSet<T>> = StateField.define({
    create: (): RangeSet<T> => RangeSet.empty,
    update: (marks, change): RangeSet<T> =>
      change.effects.find((effect) => effect.is(this.replace))?.value ?? marks.map(change.changes),
  });

  /** Puts each mark at the start of the line that holds its offset. */
  set(view: EditorView, marks: [number, T][]): void {
    const { doc } = view.state;
    const ranges = marks
      .filter(([at]) => at <= doc.length)
      .map(([at, mark]) => mark.range(doc.lineAt(at).from));
    if (ranges.length > 0 || view.state.field(this.field).size > 0) {
      view.dispatch({ effects: this.replace.of(RangeSet.of(ranges, true)) });
    }
  }
}

const lit = new Marks<Decoration>();
const litLine: Decoration = Decoration.line({ class: "line-lit" });

export const lighting: Extension = [lit.field, EditorView.decorations.from(lit.field)];

/** Lights the lines that hold these offsets. With `reveal`, scrolls to the first unless one is on screen. */
export function light(view: EditorView, offsets: number[], reveal: boolean): void {
  lit.set(
    view,
    offsets.map((at) => [at, litLine]),
  );
  const [first] = offsets;
  if (reveal && first !== undefined && first <= view.state.doc.length) {
    const { scrollTop, clientHeight } = view.scrollDOM;
    const onScreen = (at: number): boolean => {
      const { top, bottom } = view.lineBlockAt(at);
      return top >= scrollTop && bottom <= scrollTop + clientHeight;
    };
    if (!offsets.some(onScreen)) {
      view.dispatch({
        effects: EditorView.scrollIntoView(view.state.doc.lineAt(first).from, { y: "center" }),
      });
    }
  }
}

/** Reports the line under the mouse, by its first and last offset, whenever that changes. */
export function hovering(report: (view: EditorView, line?: { from: number; to: number }) => void): Extension {
  let last: number | undefined;
  return EditorView.domEventObservers({
    mousemove(event, view): void {
      const height = event.clientY - view.documentTop;
      const block = view.lineBlockAtHeight(height);
      const line = height <= block.bottom ? block : undefined;
      if (line?.from !== last) {
        last = line?.from;
        report(view, line);
      }
    },
    mouseleave(_event, view): void {
      last = undefined;
      report(view);
    },
  });
}
