// The list of games and its filters.

const GAMES_A_PAGE = 50;

// Each takes a game and the index of the chosen engine.
const RESULT_FILTERS = {
  any: () => true,
  won: (game, engine) => game.winner && game[game.winner] === engine,
  lost: (game, engine) => game.winner && game[game.winner] !== engine,
  white: (game) => game.winner === "white",
  black: (game) => game.winner === "black",
  draw: (game) => !game.winner,
  forfeit: (game) => game.fault,
  mistake: (game, engine) =>
    Object.keys(game.mistakes ?? {}).some((ply) => engine === null || game[moverOf(ply)] === engine),
};

function gameRow(game) {
  const player = (side) =>
    html("span", { class: classes({ player: true, winner: game.winner === side }) },
      html("i", { class: `stone ${side}` }), engineName(game[side]));
  const marks = game.mistakes ? "?" : "";
  const ending = game.reason === "line" ? `${game.paths.length} plies` : run.reasons[game.reason];
  return html("a", { href: linkTo(game), class: classes({ forfeited: game.fault }), "data-game": game.id, tabindex: -1 },
    html("small", { class: "id" }, game.id),
    player("white"),
    player("black"),
    html("b", {}, html("span", { class: "mistake" }, marks), { white: "1–0", black: "0–1" }[game.winner] ?? "½–½"),
    html("small", { class: "ending" }, ending));
}

class GameList {
  // `onFilter` hears when the reader has changed which games are listed.
  constructor(onFilter) {
    this.onFilter = onFilter;
    this.fields = byId("filters").elements;
    for (const select of [this.fields.engine, this.fields.opponent]) {
      select.append(...run.engines.map((name, index) => new Option(name, index)));
    }
    byId("filters").onchange = () => this.choose({});
    byId("earlier").onclick = () => this.showPage(this.page - 1);
    byId("later").onclick = () => this.showPage(this.page + 1);
    this.filter();
  }

  choose(values) {
    for (const [field, value] of Object.entries(values)) this.fields[field].value = value;
    this.filter();
    this.onFilter();
  }

  filter() {
    const { engine, opponent, result } = this.fields;
    for (const option of result.querySelectorAll(".of-engine")) option.disabled = !engine.value;
    if (result.selectedOptions[0].disabled) result.value = "any";
    const players = [engine.value, opponent.value].filter(Boolean).map(Number);
    const chosen = engine.value ? Number(engine.value) : null;
    this.games = run.games.filter(
      (game) =>
        players.every((player) => player === game.white || player === game.black) &&
        RESULT_FILTERS[result.value](game, chosen),
    );
    this.showPage(0);
  }

  showPage(page) {
    const first = page * GAMES_A_PAGE;
    const shown = this.games.slice(first, first + GAMES_A_PAGE);
    this.page = page;
    byId("game-list").replaceChildren(...shown.map(gameRow));
    byId("game-list").scrollTop = 0;
    byId("game-count").textContent = shown.length
      ? `${count(first + 1)}–${count(first + shown.length)} of ${count(this.games.length)}`
      : "No game matches";
    byId("earlier").disabled = page === 0;
    byId("later").disabled = first + shown.length >= this.games.length;
    this.markCurrent();
  }

  select(game) {
    const page = Math.floor(this.games.indexOf(game) / GAMES_A_PAGE);
    this.current = game;
    if (page >= 0 && page !== this.page) this.showPage(page);
    else this.markCurrent();
  }

  markCurrent() {
    markCurrent(byId("game-list"), byId("game-list").querySelector(`[data-game="${this.current?.id}"]`));
  }

  neighbour(offset) {
    return this.games[Math.max(0, this.games.indexOf(this.current) + offset)];
  }
}
