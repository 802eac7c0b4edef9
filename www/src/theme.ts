// The theme follows the system until the user switches it.
const KEY = "oword-theme";
const { dataset } = document.documentElement;

try {
  dataset.theme = localStorage.getItem(KEY) ?? "";
} catch {
  // Storage is blocked, which the page reports when it fails to save a draft.
}

export function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "" : next;
  try {
    localStorage.setItem(KEY, dataset.theme);
  } catch {
    // The choice then lasts until the page is closed.
  }
}
