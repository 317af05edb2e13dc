// Starts the analysis board.

// Stepping quickly through a game should not start a solver at every ply.
const SETTLE_MS = 150;

class AnalysisPage extends BoardPage {
  evaluations = new Map();

  start() {
    for (const [id, plies] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity })) {
      byId(id).onclick = () => this.step(plies);
    }
    byId("longer").onclick = () => this.thinkLonger();
    addEventListener("keydown", (event) => this.pressKey(event));
    super.start();
  }

  get played() {
    return this.state.moves.slice(0, this.state.ply);
  }

  get over() {
    return Boolean(this.line.ending) && this.state.ply === this.state.moves.length;
  }

  // The rest of the line is kept for as long as the reader follows it.
  play(move) {
    const { moves, ply } = this.state;
    this.change({ moves: moves[ply] === move ? moves : [...this.played, move], ply: ply + 1 }, { newEntry: true });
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
    byId("play-on").href = this.linkTo("play", { moves: this.played, as: state.as ?? line.turn });
    byId("play-on").style.visibility = over ? "hidden" : "";
    this.showValues();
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
      return Object.assign(button, { onclick: () => this.play(move) });
    };
    if (moves.length) this.board.annotate((some) => moves.find(({ move }) => some.includes(move)));
    if (document.activeElement.closest("#values")) byId("values").focus({ preventScroll: true });
    byId("value").textContent = summary;
    byId("values").replaceChildren(...moves.map(row));
    byId("longer").ariaDisabled = final;
  }
}

new AnalysisPage().start();
