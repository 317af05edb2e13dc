// Starts the view for a projector: the table, while the newest games play out.

const PLY_MS = 700;
const LONGEST_GAME_MS = 40_000;
const RESULT_MS = 3500;
const TURN_PAGE_MS = 8000;

const pyramid = new Pyramid(byId("pyramid"));
const shownGames = new Set();

async function playOut(game) {
  byId("game-title").textContent = `Game ${game.id}`;
  for (let ply = game.opening; ply <= game.steps.length; ply++) {
    const over = ply === game.steps.length;
    const scene = { ...sceneAt(game, ply), mistake: false, better: [] };
    showPlayers(over ? game : { ...game, winner: null });
    pyramid.show(scene, ply > game.opening);
    showCounts(byId("counts"), scene);
    byId("commentary").textContent = over ? describeResult(game) : `Ply ${ply}`;
    await sleep(over ? RESULT_MS : Math.min(PLY_MS, LONGEST_GAME_MS / game.steps.length));
  }
}

// When nothing new arrives, the latest games go round again.
async function playNewestGames() {
  while (true) {
    if (run.newest.every((id) => shownGames.has(id))) shownGames.clear();
    const id = run.newest.find((newest) => !shownGames.has(newest));
    shownGames.add(id);
    const answer = id && (await ask(`${run.path}/games/${id}`).catch(() => null));
    await (answer?.game ? playOut(answer.game) : sleep(RETRY_MS));
  }
}

// A table that is taller than the screen turns its own pages, unless someone is at it.
function turnPage() {
  const table = document.querySelector("#ratings .scrolls");
  if (!table || table.matches(":hover, :focus")) return;
  const atEnd = table.scrollTop + table.clientHeight >= table.scrollHeight - 1;
  table.scrollTo({ top: atEnd ? 0 : table.scrollTop + table.clientHeight * 0.8 });
}

pyramid.show(finalScene());
byId("full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
setInterval(turnPage, TURN_PAGE_MS);
enlivenTables();
playNewestGames();
followChanges(`${run.path}/projector/news`);
