function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function highlightSeries(engine) {
  byId("history").classList.toggle("highlighting", engine !== undefined);
  for (const series of byId("history").querySelectorAll("g[data-engine]")) {
    series.classList.toggle("highlighted", series.dataset.engine === engine);
  }
}

byId("theme").onclick = switchTheme;
for (const kind of ["pointerover", "focusin"]) {
  byId("history")?.addEventListener(kind, ({ target }) => highlightSeries(target.closest("[data-engine]")?.dataset.engine));
}
for (const kind of ["pointerleave", "focusout"]) byId("history")?.addEventListener(kind, () => highlightSeries());

const featured = run.games.find((game) => game.id === run.featured);
new Pyramid(byId("cover")).show({ ...sceneAt(featured, featured?.paths.length ?? 0), mistake: false, better: [] });
if (featured) new Navigation(featured);
