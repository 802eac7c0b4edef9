// The npm tarball, installed in an empty project.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, PARTICLE, ROOT, read, test } from "./support.ts";

let project: string;
const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: project, encoding: "utf8" });

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "oword-"));
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  writeFileSync(join(project, "input.ll"), PARTICLE);
  run("npm", "install", "--offline", "--no-audit", process.env.OWORD_TARBALL);
});

test.afterAll(() => rmSync(project, { recursive: true }));

test("the manual's example coalesces a file in Node.js", () => {
  writeFileSync(join(project, "example.js"), read("docs/javascript.md").match(/```js\n(.*?)```/s)[1]);
  expect(run("node", "example.js")).toMatch(/load <16 x float>.*agreed/s);
});

test("the types describe what the engine really gives", () => {
  const probe = `
    import { passes, Session } from "oword";
    const session = new Session(${JSON.stringify(`${PARTICLE}\ndefine void @broken() {\n  ret i8 %nothing\n}`)});
    const request = { function: "energy", passes: "xe-gather-coalesce<rules=upstream>,dce" };
    const wrong = ${JSON.stringify(PARTICLE.replace("fmul", "fadd"))};
    const results = {
      "PassInfo[]": passes(),
      Report: session.report(request),
      Overview: session.overview(request),
      "Comparison[]": [session.check(request), session.checkAgainst(wrong, request)],
      Run: session.run([], request).after,
    };
    console.log('import type * as oword from "oword";');
    Object.entries(results).forEach(([type, value], n) => console.log(\`export const v\${n}: oword.\${type} = \${JSON.stringify(value)};\`));`;
  writeFileSync(join(project, "results.ts"), run("node", "--input-type=module", "--eval", probe));
  const tsc = join(ROOT, "www/node_modules/.bin/tsc");
  expect(run(tsc, "--strict", "--noEmit", "--module", "nodenext", "results.ts")).toBe("");
});

test("bad input and a bad pipeline throw errors that say why", () => {
  const attempt = (code: string) =>
    run(
      "node",
      "--input-type=module",
      "--eval",
      `import { Session } from "oword"; try { ${code} } catch (error) { console.log(error.message) }`,
    );
  expect(attempt('new Session("define void @f() {\\n  rett void\\n}").output()')).toContain("rett");
  expect(attempt('new Session("").output({ passes: "dcee" })')).toContain("did you mean `dce`");
});

test("it coalesces a file in a browser, with no bundler", async ({ page, baseURL }) => {
  await page.route("**/blank.html", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("**/node_modules/**", (route) =>
    route.fulfill({ path: join(project, route.request().url().replace(baseURL, "")) }),
  );
  await page.goto("blank.html");
  const entry = JSON.parse(readFileSync(join(project, "node_modules/oword/package.json"), "utf8")).exports
    .default;
  const script = `import("./node_modules/oword/${entry}").then(({ Session }) => new Session(${JSON.stringify(PARTICLE)}).output())`;
  expect(await page.evaluate(script)).toContain("load <16 x float>");
});
