// Everything that the page's Rust calls in JavaScript. `web/src/glue.rs` declares the same names.
export {
  del as storeDelete,
  get as storeGet,
  getMany as storeGetMany,
  keys as storeKeys,
  setMany as storeSetMany,
} from "idb-keyval";
export { Editor } from "./editor/editor.ts";
export { Listing } from "./editor/listing.ts";
export { download, pictureAsPng, pictureAsSvg } from "./export.ts";
export { spawnWorker } from "./spawn.ts";
