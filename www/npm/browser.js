import init from "./engine.js";

await init();

export { passes, Session } from "./engine.js";
