// The review of a game, beside the analysis board: its chart, and at a turning point the move played beside the better one.

// A stored game that has been graded keeps its grade, unless that lacks the turning point.
// Any other is graded now, from the end of its opening.
async function fetchReview(moves, source, signal) {
  const isGame = /^runs(\/[^/]+)+\/games\/\d+$/.test(source);
  const found = isGame ? (await ask(source, { signal }).catch(() => ({}))).game : undefined;
  const stored = String(found?.steps.map(({ move }) => move)) === String(moves) ? found : undefined;
  const isWhole = stored?.review && (stored.review.turning || !stored.winner);
  return isWhole ? stored : { ...stored, ...(await askBoard("review", { moves, ply: stored?.opening }, signal)) };
}

class GameReview {
  sides = ["played", "better"].map((kind) => ({ kind, pyramid: new Pyramid(byId(`${kind}-board`), { playable: true, yaw: 0 }) }));

  constructor(page) {
    this.page = page;
    this.chart = new ReviewChart((ply) => page.change(this.fieldsAt(ply)));
    byId("start-review").onclick = () => (page.state?.review ? this.load() : page.startReview());
    byId("back-to-game").onclick = () => page.change(this.fieldsAt(this.sharedPlies), { newEntry: true });
    addEventListener("pagehide", () => this.forget());
  }

  // How far the line on the board keeps to the game.
  get sharedPlies() {
    const parting = this.moves.findIndex((move, ply) => move !== this.page.state.moves[ply]);
    return parting < 0 ? this.moves.length : parting;
  }

  fieldsAt(ply) {
    return { moves: this.moves, review: SAME_LINE, ply };
  }

  forget() {
    this.request?.abort();
    this.moves = this.game = undefined;
  }

  // Catches up with the page's state, and returns the mistake or blunder that comes next in the game, if one does.
  update() {
    const { state, reviewed } = this.page;
    if (String(reviewed) !== String(this.moves)) {
      this.forget();
      this.moves = reviewed;
      if (reviewed) this.load();
    }
    byId("review").hidden = !reviewed && !state.moves.length;
    byId("reviewed").hidden = !this.game;
    if (!reviewed) this.offer("Review this game", "");
    if (!this.game) return undefined;
    const shared = this.sharedPlies;
    const onGame = state.ply <= shared;
    const error = onGame ? errorAt(this.game, state.ply + 1) : undefined;
    this.chart.point(onGame ? state.ply : undefined, error?.ply ?? NaN);
    markErrors(this.game.review.errors.filter(({ ply }) => ply <= shared));
    byId("back-to-game").hidden = onGame;
    this.compare(error, onGame);
    return error;
  }

  // `action` is the label of the button that starts a review, if there is to be one.
  offer(action, sentence) {
    byId("start-review").hidden = !action;
    byId("start-review").textContent = action;
    byId("grade").textContent = sentence;
    // On a phone this card is below the screen, so a reader who waits for the review is told beside the board.
    if (this.page.seeksTurningPoint) this.page.board.say(sentence);
  }

  async load() {
    const { signal } = (this.request = new AbortController());
    this.offer("", "Looking for where the game turned…");
    try {
      this.game = await fetchReview(this.moves, this.page.state.source, signal);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      return this.offer("Try again", error.message);
    }
    this.offer("", this.game.grade);
    const addressOfError = ({ ply }) => addressOfState({ ...this.page.wanted, ...this.fieldsAt(ply - 1) });
    byId("review-chart").hidden = !this.chart.show(this.game, addressOfError);
    this.page.showReview(this.game);
  }

  // The move that was played at an error, and the first of the better ones, each as a way to enter it.
  waysAt({ ply, better }) {
    const way = (name) => this.page.line.legal.find(({ move }) => move === name);
    return { played: way(this.moves[ply - 1]), better: way(better[0]) };
  }

  compare(error, onGame) {
    const { line, state } = this.page;
    const ways = error ? this.waysAt(error) : {};
    const advice = this.game.review.errors.length ? "Choose a marked move, to see it beside a better one." : "";
    byId("verdict").className = error?.kind ?? "";
    byId("verdict").textContent = error ? describeError(this.game, error) : onGame ? advice : "The board has left the game.";
    for (const { kind, pyramid } of this.sides) {
      const way = ways[kind];
      byId(kind).hidden = !way;
      if (!way) continue;
      const moreMarks = (view) => partMarks(way, kind === "played" ? error.kind : kind, view);
      pyramid.show({ ...sceneAt(line, state.ply), step: NO_STEP, gone: [], moreMarks });
      byId(kind).querySelector("code").textContent = way.move;
      byId(kind).onclick = () => this.page.play(way.move);
    }
  }
}
