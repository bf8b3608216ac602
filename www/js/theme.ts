// The colours follow the system until the user chooses.

const KEY = "greenproof-theme-1";

export function restoreTheme(): void {
  const chosen = remembering(() => localStorage.getItem(KEY));
  if (chosen) document.documentElement.dataset.theme = chosen;
}

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  dataset.theme = next;
  remembering(() => (next === system ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, next)));
}

/** Storage may be switched off, and then the choice lasts for this visit. */
function remembering<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
