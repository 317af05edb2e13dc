// Starts the report.

const shelf = new EmbeddedShelf();
const featured = shelf.games.find((game) => game.id === run.featured);
new Pyramid(byId("cover")).show(finalScene(featured));
enlivenTables();
if (featured) new Navigation(shelf);
