// Starts the report.

const featured = run.games.find((game) => game.id === run.featured);
new Pyramid(byId("cover")).show({ ...sceneAt(featured, featured?.paths.length ?? 0), mistake: false, better: [] });
enlivenTables();
if (featured) new Navigation(new EmbeddedShelf());
