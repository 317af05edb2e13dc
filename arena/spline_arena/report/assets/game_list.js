// The list of games and its filters.

function gameRow(game) {
  const player = (side) =>
    html("span", { class: classes({ player: true, winner: game.winner === side }) },
      html("i", { class: `stone ${side}` }), engineName(game[side]));
  const kind = game.erred?.length ? "mistake" : game.blundered?.length ? "blunder" : game.costliest ? "shortening" : "faultless";
  const mark = game.grade && (ERROR_SIGNS[kind] ?? "✓");
  const ending = game.winner && !game.fault ? `${game.plies} plies` : game.reason;
  return html("a", { href: linkTo(game), class: classes({ forfeited: game.fault }), "data-game": game.id, tabindex: -1 },
    html("small", { class: "id" }, game.label ?? game.id),
    player("white"),
    player("black"),
    html("b", {}, mark ? html("span", { class: kind, title: game.grade }, mark) : "", { white: "1–0", black: "0–1" }[game.winner] ?? "½–½"),
    html("small", { class: "ending" }, ending));
}

// The filter that an address means. "It won" and "It lost" say nothing without an engine.
function filterIn({ engine = "", opponent = "", result = "" }) {
  const usable = Object.hasOwn(RESULT_FILTERS, result) && result !== "any" && (engine || !["won", "lost"].includes(result));
  return { engine, opponent, result: usable ? result : "" };
}

const isFiltered = (filter) => Object.values(filter).some(Boolean);

const NO_GAMES = { total: 0, offset: 0, games: [] };

class GameList {
  fields = byId("filters").elements;
  page = NO_GAMES;

  // `onFilter` hears of the filter that the reader asks for.
  constructor(shelf, onFilter) {
    this.shelf = shelf;
    byId("filters").onchange = () => onFilter(filterIn(Object.fromEntries(new FormData(byId("filters")))));
    byId("earlier").onclick = () => this.load({ offset: this.page.offset - GAMES_A_PAGE });
    byId("later").onclick = () => this.load({ offset: this.page.offset + GAMES_A_PAGE });
  }

  async choose(filter, id) {
    const same = JSON.stringify(filter) === JSON.stringify(this.filter);
    if (!same) {
      this.filter = filter;
      this.showFilter();
    }
    const listed = (id === this.current && this.page !== NO_GAMES) || this.page.games.some((game) => game.id === id);
    if (!same || !listed) await this.load({ around: id });
  }

  // Catches up with a run that has changed. Menus that are in use are left alone.
  refresh(onlyGrew) {
    // A page that the reader has asked for comes first, or this would take them back to the one before.
    if (this.request) return void this.request.then(() => this.refresh(false), () => {});
    if (!byId("filters").contains(document.activeElement)) this.showFilter();
    // A full page of all the games, with no id missing up to its end, is not changed by more games.
    const { offset, games } = this.page;
    const settled = onlyGrew && !isFiltered(this.filter) && games[GAMES_A_PAGE - 1]?.id === offset + GAMES_A_PAGE;
    return settled ? this.show({ ...this.page, total: run.total }) : this.load({ around: Number(this.anchor?.dataset.game) });
  }

  // The row that keeps its place as games arrive before it: the open game's if it is in sight, or else the first that is.
  get anchor() {
    const { children, scrollTop, clientHeight } = byId("game-list");
    const inSight = [...children].filter((row) => row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight);
    return inSight.find((row) => row.hasAttribute("aria-current")) ?? inSight[0];
  }

  showFilter() {
    const { engine, opponent, result } = this.fields;
    for (const select of [engine, opponent]) {
      const names = [...new Set([...run.engines, this.filter[select.name]])].filter(Boolean);
      select.replaceChildren(new Option("Any", ""), ...names.map((name) => new Option(name, name)));
    }
    for (const option of result.querySelectorAll(".of-engine")) option.disabled = !this.filter.engine;
    for (const kind of ["mistake", "blunder"]) result.querySelector(`[value=${kind}]`).hidden = !run.graded;
    for (const select of [engine, opponent, result]) {
      select.value = this.filter[select.name] || select.options[0].value;
      select.nextElementSibling.textContent = select.selectedOptions[0]?.textContent;
    }
  }

  async load(where) {
    const request = (this.request = this.shelf.page(this.filter, where));
    try {
      const page = await request;
      if (request === this.request) this.show(page);
    } catch (error) {
      if (request === this.request && this.filter !== this.shownFilter) this.show(NO_GAMES, "The list did not load");
      throw error;
    } finally {
      if (request === this.request) this.request = null;
    }
  }

  show(page, whyEmpty = "No game matches") {
    const { total, offset, games } = page;
    const list = byId("game-list");
    if (JSON.stringify(games) !== JSON.stringify(this.page.games)) {
      const anchor = this.shownFilter === this.filter && this.anchor;
      const height = anchor?.offsetTop - list.scrollTop;
      if (list.contains(document.activeElement)) list.focus({ preventScroll: true });
      list.replaceChildren(...games.map(gameRow));
      const kept = anchor && list.querySelector(`[data-game="${anchor.dataset.game}"]`);
      list.scrollTop = 0;
      this.mark(this.current);
      if (kept) list.scrollTop = kept.offsetTop - height;
    }
    Object.assign(this, { page, shownFilter: this.filter });
    byId("game-count").textContent = total
      ? `${count(offset + 1)}–${count(offset + games.length)} of ${count(total)}`
      : whyEmpty;
    byId("earlier").disabled = offset === 0;
    byId("later").disabled = offset + games.length >= total;
    if (document.activeElement.disabled) list.focus({ preventScroll: true });
  }

  mark(id) {
    this.current = id;
    markCurrent(byId("game-list"), byId("game-list").querySelector(`[data-game="${id}"]`));
  }

  // The id of the game before (-1) or after (1) the current one, on this page or the next.
  async neighbour(direction) {
    const { games, offset, total } = this.page;
    const here = games.findIndex((game) => game.id === this.current);
    const place = here < 0 ? 0 : here + direction;
    if (games[place] || offset + place < 0 || offset + place >= total) return games[place]?.id;
    await this.load({ offset: offset + direction * GAMES_A_PAGE });
    return this.page.games.at(direction < 0 ? -1 : 0)?.id;
  }
}
