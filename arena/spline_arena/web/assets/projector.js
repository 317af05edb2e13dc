// Starts the view for a projector: the standings, while the newest games play out.

const RESULT_MS = 2800;

const shownGames = new Set();

// When nothing new arrives, the latest games go round again.
async function playNewestGames() {
  while (true) {
    if (run.newest.every((id) => shownGames.has(id))) shownGames.clear();
    const id = run.newest.find((newest) => !shownGames.has(newest));
    shownGames.add(id);
    // If the server is away, followChanges says so.
    const game = await servedGames.game(id).catch(() => null);
    if (game) {
      byId("game-title").textContent = `Game ${game.id}`;
      await playOut(game);
    }
    await sleep(game ? RESULT_MS : RETRY_MS);
  }
}

setInterval(turnPage, TURN_PAGE_MS);
playNewestGames();
followChanges(fitBracket);
