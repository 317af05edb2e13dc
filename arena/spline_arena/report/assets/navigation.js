// Joins the list, the replay, the address bar and the keyboard.

class Navigation {
  replay = new Replay(() => this.updateAddress());
  list = new GameList(() => this.openFirstMatch());

  constructor(firstGame) {
    this.open(firstGame);
    this.followAddress();
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", (event) => this.pressKey(event));
    addEventListener("click", ({ target }) => this.click(target));
  }

  open(game, ply) {
    byId("missing-game").hidden = true;
    this.replay.open(game, ply);
    this.list.select(game);
  }

  switchTo(game) {
    if (!game) return;
    this.open(game);
    this.updateAddress();
  }

  openFirstMatch() {
    if (!this.list.games.includes(this.replay.game)) this.switchTo(this.list.games[0]);
    else this.list.select(this.replay.game);
  }

  updateAddress() {
    try {
      history.replaceState(null, "", linkTo(this.replay.game, this.replay.ply));
    } catch {
      // Safari refuses when a key is held down. The ply's own link is still right.
    }
  }

  followAddress() {
    const [, id, ply] = location.hash.match(/^#game=(\d+)(?:&ply=(\d+))?/) ?? [];
    if (!id) return;
    const game = run.games.find((candidate) => candidate.id === Number(id));
    if (game) this.open(game, ply && Number(ply));
    byId("missing-game").hidden = Boolean(game);
    byId("missing-game").textContent = `Game ${id} is not in this page. To see it: arena show RUN ${id}`;
    if (!document.activeElement.closest("#games")) byId("replay").focus({ preventScroll: true });
    byId(game ? "replay" : "games").scrollIntoView({ block: game ? "nearest" : "start" });
  }

  click(target) {
    // A link to the present address fires no hashchange, yet should still bring the replay into view.
    if (target.closest("a[href^='#game=']")?.hash === location.hash) this.followAddress();
    const cell = target.closest("#crosstable td[title]");
    if (!cell) return;
    this.list.choose({ engine: cell.parentNode.sectionRowIndex, opponent: cell.cellIndex - 1, result: "any" });
    byId("games").scrollIntoView();
  }

  pressKey(event) {
    const { target, key } = event;
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (modified || target.closest("select, .scrolls")) return;
    const anywhere = { ArrowLeft: () => this.replay.step(-1), ArrowRight: () => this.replay.step(1) };
    // These keys scroll the page, so they are taken only while the focus is among the games.
    const amongGames = {
      Home: () => this.replay.step(-Infinity),
      End: () => this.replay.step(Infinity),
      ArrowUp: () => this.changeGame(-1),
      ArrowDown: () => this.changeGame(1),
    };
    const action = anywhere[key] ?? (target.closest("#games") && amongGames[key]);
    if (!action) return;
    event.preventDefault();
    action();
  }

  changeGame(offset) {
    // A focused row or move is about to be replaced, and the focus would fall out of the section with it.
    document.activeElement.closest("#game-list, #replay")?.focus({ preventScroll: true });
    this.switchTo(this.list.neighbour(offset));
  }
}
