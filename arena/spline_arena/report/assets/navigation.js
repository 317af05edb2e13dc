// Joins the list, the replay, the address and the keyboard.

class Navigation {
  address = new Address((fields, isNew) => this.show(fields, isNew));

  // `onShow(game, ply)` hears of each position that is drawn.
  constructor(shelf, onShow) {
    this.shelf = shelf;
    this.replay = new Replay(() => this.recordStep(), onShow);
    this.list = new GameList(shelf, (filter) => this.applyFilter(filter));
    addEventListener("keydown", (event) => this.pressKey(event));
    addEventListener("click", (event) => this.click(event));
    for (const kind of ["mousedown", "click"]) addEventListener(kind, (event) => this.dropSecondClick(event), { capture: true });
    this.address.follow();
  }

  async show(fields, reveal) {
    const visit = (this.visit = Symbol());
    const filter = filterIn(fields);
    const filtered = isFiltered(filter);
    const asked = fields.game === undefined ? undefined : Number(fields.game);
    const game = await this.find(filter, asked ?? (filtered ? undefined : run.featured)).catch((error) => {
      if (visit === this.visit) this.open(undefined, `${asked ? `Game ${asked}` : "The games"} did not load.`);
      throw error;
    });
    if (visit !== this.visit) return;
    const whyMissing = asked === undefined ? "No game matches." : this.shelf.whyMissing(fields.game);
    this.open(game, whyMissing, /^\d+$/.test(fields.ply) ? Number(fields.ply) : undefined);
    if (!reveal) return;
    if (fields.at || (!filtered && asked === undefined)) revealPlace(fields.at ?? location.hash.slice(1));
    else this.revealGames(filtered && asked === undefined);
  }

  // The game with that id, or else the first that passes the filter.
  async find(filter, wanted) {
    await this.list.choose(filter, wanted);
    const id = wanted ?? this.list.page.games[0]?.id;
    return id === this.replay.game?.id ? this.replay.game : id && this.shelf.game(id);
  }

  open(game, whyMissing, ply) {
    if (game) this.replay.open(game, ply ?? ((run.own_page && game.review?.turning) || Infinity));
    else this.replay.pause();
    this.list.mark(game?.id);
    byId("replay").hidden = !game;
    byId("missing-game").hidden = Boolean(game);
    byId("missing-game").textContent = whyMissing;
  }

  // A game that the address names may have been played by now, and the one that is open may have been graded.
  async refresh(onlyGrew) {
    await this.list.refresh(onlyGrew);
    const open = this.replay.game;
    if (byId("replay").hidden) return this.show(this.address.fields, false);
    if (onlyGrew || !open) return;
    const game = await this.shelf.game(open.id);
    if (open !== this.replay.game || JSON.stringify(game) === JSON.stringify(open)) return;
    if (game) return this.replay.open(game, this.replay.ply);
    this.replay.game = undefined;
    await this.show(this.address.fields, false);
  }

  revealGames(withList) {
    const shown = byId(byId("replay").hidden ? "missing-game" : "replay");
    if (!document.activeElement.closest("#game-list, #replay")) shown.focus({ preventScroll: true });
    if (withList) byId("games").scrollIntoView();
    else shown.scrollIntoView({ block: "nearest" });
  }

  addressFor(filter) {
    const { game, ply } = this.replay;
    return addressOf({ ...(!byId("replay").hidden && passes(game, filter) && { game: game.id, ply }), ...filter });
  }

  // Going to another section keeps the game and the filter that the reader has chosen.
  addressOfPlace(at) {
    const { game, ply } = this.replay;
    const { filter = {} } = this.list;
    if (this.address.fields.game === undefined && !isFiltered(filter)) return `#${at}`;
    return addressOf({ ...(game && !byId("replay").hidden && { game: game.id, ply }), ...filter, at });
  }

  applyFilter(filter) {
    this.address.jump(this.addressFor(filter), { reveal: false });
  }

  recordStep() {
    this.address.step(addressOf({ game: this.replay.game.id, ply: this.replay.ply, ...this.list.filter }));
  }

  // A jump may move the page, and the second half of a double click would then hit something else.
  dropSecondClick(event) {
    if (event.detail < 2) this.hasJumped = Boolean(event.target.closest("#crosstable td[title], a[href^='#']"));
    if (event.detail < 2 || !this.hasJumped) return;
    event.preventDefault();
    event.stopPropagation();
  }

  click(event) {
    const cell = event.target.closest("#crosstable td[title]");
    const link = event.target.closest("a[href^='#']");
    if (cell) return this.address.jump(addressOf(pairingOf(cell)));
    if (!link || isModified(event)) return;
    event.preventDefault();
    if (!link.hash.includes("=")) return this.address.jump(this.addressOfPlace(link.hash.slice(1)));
    const keepsFilter = link.closest("#games") && link.hash.startsWith("#game=");
    const fields = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    this.address.jump(keepsFilter ? addressOf({ ...fields, ...this.list.filter }) : link.hash);
  }

  pressKey(event) {
    const { target, key } = event;
    if (isModified(event) || target.closest("select, .scrolls")) return;
    const plies = { ArrowLeft: -1, ArrowRight: 1, ...(target.closest("#games") && { Home: -Infinity, End: Infinity }) }[key];
    const games = target.closest("#games") && { ArrowUp: -1, ArrowDown: 1 }[key];
    if (plies && isOnScreen(byId("replay"))) this.replay.step(plies);
    else if (games && isOnScreen(byId("games"))) this.changeGame(games);
    else return;
    event.preventDefault();
  }

  async changeGame(direction) {
    // A focused row or move is about to be replaced, and the focus would fall out of the section with it.
    document.activeElement.closest("#game-list, #replay")?.focus({ preventScroll: true });
    const id = await this.list.neighbour(direction);
    if (!id) return;
    this.list.mark(id);
    this.address.step(addressOf({ game: id, ...this.list.filter }));
    await this.show({ game: id, ...this.list.filter }, false);
    if (this.replay.game?.id === id) this.recordStep();
  }
}

// Goes to a section or a forfeit's report, and takes the keyboard there too.
function revealPlace(id) {
  const place = byId(id);
  if (!place) return;
  if (place.matches("details")) place.open = true;
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
  place.scrollIntoView();
}
