// Starts the analysis board.

// Stepping quickly through a game should not start a solver at every ply.
const SETTLE_MS = 150;

class AnalysisPage extends BoardPage {
  evaluations = new Map();
  review = new GameReview(this);

  start() {
    for (const [id, plies] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity })) {
      byId(id).onclick = () => this.step(plies);
    }
    byId("longer").onclick = () => this.thinkLonger();
    addEventListener("keydown", (event) => this.pressKey(event));
    super.start();
  }

  follow(wanted) {
    this.seeksTurningPoint = Boolean(wanted.review) && !("ply" in this.address.fields);
    return super.follow(wanted);
  }

  // A reader who has begun to look around is not taken elsewhere when the review arrives.
  change(fields, options) {
    this.seeksTurningPoint = false;
    super.change(fields, options);
  }

  startReview() {
    this.change({ review: SAME_LINE });
    this.seeksTurningPoint = true;
  }

  // A game that nobody has lost opens on the reader's own first error.
  showReview({ steps, review: { turning, errors } }) {
    const own = errors.find(({ ply }) => steps[ply - 1].mover === (this.wanted?.as ?? steps[ply - 1].mover));
    const ply = turning ?? own?.ply;
    if (this.seeksTurningPoint && ply) this.change({ ply: ply - 1 });
    else if (this.state && this.state === this.wanted) this.showTurningPoint();
  }

  // The moves of the game under review, if there is one.
  get reviewed() {
    const { review, moves } = this.state;
    return review === SAME_LINE ? moves : review ? review.split(",") : undefined;
  }

  get played() {
    return this.state.moves.slice(0, this.state.ply);
  }

  get over() {
    return Boolean(this.line.ending) && this.state.ply === this.state.moves.length;
  }

  // The rest of the line is kept for as long as the reader follows it.
  play(move) {
    const { reviewed, state } = this;
    const line = [...this.played, move];
    const moves = [reviewed, state.moves, line].find((known) => String(known?.slice(0, line.length)) === String(line));
    const review = moves === reviewed ? SAME_LINE : reviewed?.join(",");
    this.change({ moves, ply: line.length, review }, { newEntry: true });
  }

  step(plies) {
    if (!this.state) return;
    const ply = clamp(this.wanted.ply + plies, 0, this.wanted.moves.length);
    if (ply !== this.wanted.ply) this.change({ ply });
  }

  pressKey(event) {
    const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const applies = plies && !isModified(event) && !event.defaultPrevented && !event.target.closest("select");
    if (!applies || !isOnScreen(byId("pyramid"))) return;
    event.preventDefault();
    this.step(plies);
  }

  draw(animated) {
    const { line, state, over } = this;
    this.board.show(sceneAt(line, state.ply), { legal: line.legal, mover: line.turn, animated, note: over ? describeResult(line) : "" });
    if (over) showHeadline(line.winner ? `${capitalised(line.winner)} wins.` : "A draw.", line.winner);
    else showHeadline(`${capitalised(line.turn)} to move.`, line.turn);
    byId("last-move").textContent = describeStep(line, state.ply).join(" · ");
    byId("play-on").href = this.linkTo("play", { moves: this.played, as: state.as ?? line.turn, review: null });
    byId("play-on").style.visibility = over ? "hidden" : "";
    this.showTurningPoint();
    this.showValues();
  }

  showTurningPoint() {
    const error = this.review.update();
    if (error) this.board.compare({ ...this.review.waysAt(error), kind: error.kind });
  }

  drawNothing() {
    super.drawNothing();
    byId("review").hidden = true;
  }

  async proceed(signal) {
    if (this.over || this.evaluations.has(String(this.played))) return;
    byId("value").textContent = "Thinking…";
    await sleep(SETTLE_MS);
    signal.throwIfAborted();
    await this.evaluate(false, signal);
  }

  async thinkLonger() {
    if (!this.state || byId("longer").ariaDisabled === "true") return;
    const { signal } = this.visit;
    showTrouble(null);
    byId("retry").hidden = true;
    byId("longer").ariaDisabled = true;
    byId("value").textContent = "Thinking…";
    await this.evaluate(true, signal).catch((error) => signal.aborted || this.fail(error, () => this.thinkLonger()));
  }

  async evaluate(longer, signal) {
    const evaluation = await askBoard("analysis", { moves: this.played, longer }, signal);
    this.evaluations.set(String(this.played), { ...evaluation, final: evaluation.proven || longer });
    this.showValues();
  }

  // The moves of an evaluation come with the best first.
  showValues() {
    const none = { summary: this.over ? "The game is over." : "", moves: [], final: true };
    const { summary, moves, final } = this.evaluations.get(String(this.played)) ?? none;
    const row = ({ move, tone, sign, words }) => {
      const button = html("button", { class: tone }, html("i", {}, sign), html("code", {}, move), html("span", {}, words));
      return Object.assign(button, { onclick: ({ detail }) => detail > 1 || this.play(move) });
    };
    if (moves.length) this.board.annotate((some) => moves.find(({ move }) => some.includes(move)));
    if (document.activeElement.closest("#values")) byId("values").focus({ preventScroll: true });
    byId("value").textContent = summary;
    byId("values").replaceChildren(...moves.map(row));
    byId("longer").ariaDisabled = final;
  }
}

new AnalysisPage().start();
