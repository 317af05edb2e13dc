// Light or dark: the system's choice, until the reader makes another.

function applyTheme(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
}

applyTheme(recall("theme"));
byId("theme").onclick = () => {
  const chosen = document.documentElement.dataset.theme;
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  applyTheme(dark ? "light" : "dark");
  remember("theme", document.documentElement.dataset.theme);
};
