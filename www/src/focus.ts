import { EditorView } from "@codemirror/view";

/** The words of the caret's line, or else the glossary's terms in the part of the page that has the focus. */
export function wordsInFocus(): string[] {
  const part = document.activeElement?.closest<HTMLElement>(".cm-editor, li, .card, aside, dialog, .panel");
  const state = part?.matches(".cm-editor") ? EditorView.findFromDOM(part)?.state : undefined;
  const line = state?.doc.lineAt(state.selection.main.head).text.replace(/;.*/, "");
  const terms = [...(part?.querySelectorAll<HTMLElement>("[data-term]") ?? [])];
  return [...new Set(line?.match(/[\w%@!#$.]+/g) ?? terms.map(({ dataset }) => dataset.term ?? ""))];
}
