// Starts the page of a served run.

// Counting the games that pass a filter takes the server a moment in a large run, so it is asked less often there.
const GAMES_COUNTED_A_MILLISECOND = 10;

class ServedShelf {
  async game(id) {
    if (!Number.isSafeInteger(id) || id < 1) return undefined;
    return (await ask(`${run.path}/games/${id}`)).game;
  }

  page(filter, where) {
    const fields = Object.entries({ ...filter, ...where }).filter(([, value]) => value || value === 0);
    const usable = fields.filter(([, value]) => typeof value === "string" || (Number.isSafeInteger(value) && value >= 0));
    return ask(`${run.path}/games?${new URLSearchParams(usable)}`);
  }

  whyMissing(id) {
    return `There is no game ${id} in this run${run.finished ? "" : " yet"}.`;
  }
}

const shelf = new ServedShelf();
let browsing, listed = 0, listing;

function linkToAnalysis({ steps }, ply) {
  const position = addressOf({ moves: steps.map(({ move }) => move).join(","), ply });
  byId("analyse")?.setAttribute("href", `/analyse?${new URLSearchParams({ game: run.game, size: run.size })}${position}`);
}

function refreshList() {
  const wait = isFiltered(browsing.list.filter) ? listed + run.total / GAMES_COUNTED_A_MILLISECOND - performance.now() : 0;
  clearTimeout(listing);
  listing = setTimeout(() => {
    listed = performance.now();
    browsing.refresh();
  }, wait);
}

async function catchUp() {
  if (browsing) return refreshList();
  run.featured = run.suggested;
  if (!run.featured) return;
  browsing = new Navigation(shelf, linkToAnalysis);
  showOnCover(await shelf.game(run.featured));
}

const cover = new Pyramid(byId("cover"));
const showOnCover = (game) => cover.show(finalScene(game));
showOnCover();
enlivenTables();
catchUp();
followChanges(`${run.path}/news`, catchUp);
