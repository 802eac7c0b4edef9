// The first message is the compiled program. Each later one is a command, and gets one reply.
import { initSync, Responder } from "./page.js";

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>): void => {
  initSync({ module });
  const responder = new Responder();
  self.onmessage = ({ data }: MessageEvent<unknown>): void => self.postMessage(responder.answer(data));
  self.postMessage(null);
};
