import init from "./api.js";

await init();

export { passes, Session } from "./api.js";
