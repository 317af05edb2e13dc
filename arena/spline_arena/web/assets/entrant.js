// Starts an entrant's private page. Its games are those of the public routes.

const cover = new Pyramid(byId("cover"));
let browsing = null;

const ownGames = {
  ...servedGames,
  page: (filter, where) => servedGames.page({ ...filter, engine: filter.engine || run.engines[0] }, where),
};

// The link to a game is for sharing, so it leads to the public page.
function linkInPublic(game, ply) {
  byId("permalink").href = `${run.home}${run.path}${linkTo(game, ply)}`;
}

async function showChanges() {
  if (browsing) return browsing.refresh(false);
  if (!run.featured) return;
  browsing = new Navigation(ownGames, linkInPublic);
  cover.show(finalScene(await ownGames.game(run.featured)));
}

for (const link of document.querySelectorAll("[data-starter]")) link.href = `${ownAddress}/starters/${link.dataset.starter}.zip`;
cover.show(finalScene());
enlivenTables();
takeHandIns();
showChanges();
followChanges(showChanges);
