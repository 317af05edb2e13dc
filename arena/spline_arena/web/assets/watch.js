// Starts the page of a served run.

// Counting the games that pass a filter takes the server a moment in a large run, so it is asked less often there.
const GAMES_COUNTED_A_MILLISECOND = 10;

const cover = new Pyramid(byId("cover"));
let browsing = null;
let refreshTimer;
let refreshed = { at: 0, total: run.total, graded: run.graded };

function linkToAnalysis({ id, steps }, ply) {
  const moves = steps.map(({ move }) => move).join(",");
  const board = new URLSearchParams({ game: run.game, size: run.size });
  const link = (name, page, fields) => byId(name)?.setAttribute("href", `${run.home}${page}?${board}${addressOf(fields)}`);
  link("to-review", "analyse", { review: "game", source: `${run.path}/games/${id}`, moves });
  for (const name of ["analyse", "to-analyse"]) link(name, "analyse", { moves, ply });
  link("to-play", "play", {});
}

// A change that brought more games and no grades is taken to have left the earlier games as they were.
function refreshGames() {
  const onlyGrew = run.total > refreshed.total && run.graded === refreshed.graded;
  refreshed = { at: performance.now(), total: run.total, graded: run.graded };
  return browsing.refresh(onlyGrew);
}

async function startBrowsing() {
  if (!run.featured) return;
  browsing = new Navigation(servedGames, linkToAnalysis);
  cover.show(finalScene(await servedGames.game(run.featured)));
}

function catchUp() {
  if (!browsing) return startBrowsing();
  const wait = refreshed.at + run.total / GAMES_COUNTED_A_MILLISECOND - performance.now();
  clearTimeout(refreshTimer);
  if (wait <= 0 || !isFiltered(browsing.list.filter)) return refreshGames();
  refreshTimer = setTimeout(refreshGames, wait);
}

cover.show(finalScene());
enlivenTables();
startBrowsing();
followChanges(catchUp);
