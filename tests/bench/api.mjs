// Times the npm package under Node.js for `cargo xtask bench`: `node api.mjs FILE...`.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Session } from "../../target/npm/node.js";

function median(work) {
  const samples = Array.from({ length: 7 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return samples.sort((a, b) => a - b)[3].toFixed(1);
}

console.log(
  "| Input | Whole output | First report | Edit and report | Check of one function |\n|---|---|---|---|---|",
);
for (const path of process.argv.slice(2)) {
  const text = readFileSync(path, "utf8");
  const fresh = (ask) => () => {
    const session = new Session(text);
    ask(session);
    session.free();
  };
  const session = new Session(text);
  const caret = session.report().function.place.to - 1;
  const times = [
    fresh((it) => it.output()),
    fresh((it) => it.report()),
    () => {
      session.splice(caret, caret, " ");
      session.report({ caret });
    },
    () => session.check({ caret }),
  ];
  console.log(`| ${basename(path, ".ll")} | ${times.map((work) => `${median(work)} ms`).join(" | ")} |`);
}
