// Everything that the page's Rust calls in JavaScript. `web/src/glue.rs` declares the same names.
export { claim } from "./claim.ts";
export { Editor } from "./editor/editor.ts";
export { Listing } from "./editor/listing.ts";
export { download, pictureAsPng, pictureAsSvg } from "./export.ts";
export { wordsInFocus } from "./focus.ts";
export { spawnWorker } from "./spawn.ts";
export { storeDelete, storeGet, storeKeys, storeSet } from "./store.ts";
export { switchTheme } from "./theme.ts";
