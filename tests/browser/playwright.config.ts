import { defineConfig } from "@playwright/test";
import { findProgram } from "./programs.ts";

export default defineConfig({
  // The benchmark has specs of its own.
  testDir: process.env.OWORD_SPECS,
  outputDir: "../../target/browser-results",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  use: {
    baseURL: process.env.OWORD_URL,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // Only the tests of offline use want the service worker.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    // Without a Chromium on PATH, Playwright uses its own, which `cargo xtask test` installs.
    launchOptions: { executablePath: findProgram("chromium", "chromium-browser", "google-chrome") },
  },
});
