import { readFileSync } from "node:fs";
import { initSync } from "./api.js";

initSync({ module: readFileSync(new URL("api_bg.wasm", import.meta.url)) });

export { passes, Session } from "./api.js";
