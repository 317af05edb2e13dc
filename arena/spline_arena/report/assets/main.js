// Starts the report.

const shelf = new EmbeddedShelf();
const featured = shelf.games.find((game) => game.id === run.featured);
new Pyramid(byId("cover")).show({ ...sceneAt(featured, featured?.steps.length ?? 0), mistake: false, better: [] });
enlivenTables();
if (featured) new Navigation(shelf);
