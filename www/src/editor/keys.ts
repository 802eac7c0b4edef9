// The keys that move and edit. CodeMirror's own keymaps name commands that need syntax trees, which would add a
// seventh to this bundle.
import * as run from "@codemirror/commands";
import type { Command, KeyBinding } from "@codemirror/view";

function move(key: string, command: Command, shift: Command, mac: string = key): KeyBinding {
  return { key, mac, run: command, shift, preventDefault: true };
}

export const movingKeys: KeyBinding[] = [
  move("ArrowLeft", run.cursorCharLeft, run.selectCharLeft),
  move("ArrowRight", run.cursorCharRight, run.selectCharRight),
  move("Mod-ArrowLeft", run.cursorGroupLeft, run.selectGroupLeft, "Alt-ArrowLeft"),
  move("Mod-ArrowRight", run.cursorGroupRight, run.selectGroupRight, "Alt-ArrowRight"),
  move("ArrowUp", run.cursorLineUp, run.selectLineUp),
  move("ArrowDown", run.cursorLineDown, run.selectLineDown),
  move("PageUp", run.cursorPageUp, run.selectPageUp),
  move("PageDown", run.cursorPageDown, run.selectPageDown),
  move("Home", run.cursorLineBoundaryBackward, run.selectLineBoundaryBackward),
  move("End", run.cursorLineBoundaryForward, run.selectLineBoundaryForward),
  move("Mod-Home", run.cursorDocStart, run.selectDocStart, "Cmd-ArrowUp"),
  move("Mod-End", run.cursorDocEnd, run.selectDocEnd, "Cmd-ArrowDown"),
  { key: "Mod-a", run: run.selectAll },
];

/** The browser deletes a character, but it cannot delete the part of a selection that is not drawn. */
const deleteSelection: Command = ({ state, dispatch }) => {
  if (!state.selection.main.empty) {
    dispatch(state.update(state.replaceSelection(""), { scrollIntoView: true, userEvent: "delete" }));
  }
  return !state.selection.main.empty;
};

export const editingKeys: KeyBinding[] = [
  { key: "Enter", run: run.insertNewlineKeepIndent, shift: run.insertNewlineKeepIndent },
  { key: "Backspace", run: deleteSelection, shift: deleteSelection },
  { key: "Delete", run: deleteSelection },
  { key: "Mod-Backspace", mac: "Alt-Backspace", run: run.deleteGroupBackward },
  { key: "Mod-Delete", mac: "Alt-Delete", run: run.deleteGroupForward },
  { key: "Alt-ArrowUp", run: run.moveLineUp, shift: run.copyLineUp },
  { key: "Alt-ArrowDown", run: run.moveLineDown, shift: run.copyLineDown },
  { key: "Shift-Mod-k", run: run.deleteLine },
  { key: "Mod-/", run: run.toggleComment },
  ...run.historyKeymap,
];
