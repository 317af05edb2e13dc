// Starts the analysis board. The address holds the moves, and the ply on show.

// Stepping quickly through a game should not start a solver at every ply.
const SETTLE_MS = 150;

class Study {
  address = new Address((fields) => this.show(fields));
  board = new Board((move) => this.try(move));
  answers = new Map();

  constructor() {
    for (const [id, plies] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity })) {
      byId(id).onclick = () => this.step(plies);
    }
    byId("longer").onclick = () => this.appraise({ longer: true });
    addEventListener("keydown", (event) => this.pressKey(event));
    addEventListener("pagehide", () => this.visit.abort());
    addEventListener("pageshow", ({ persisted }) => persisted && this.address.follow());
    this.address.follow();
  }

  get positionKey() {
    return String(this.moves.slice(0, this.ply));
  }

  addressAt(ply, moves = this.moves) {
    return addressOf({ moves: moves.join(","), ply: ply < moves.length ? ply : undefined });
  }

  // The rest of the line is kept for as long as the reader follows it.
  try(move) {
    const moves = this.moves[this.ply] === move ? this.moves : [...this.moves.slice(0, this.ply), move];
    this.address.jump(this.addressAt(this.ply + 1, moves));
  }

  step(plies) {
    const ply = clamp(this.ply + plies, 0, this.moves.length);
    if (ply === this.ply) return;
    this.address.step(this.addressAt(ply));
    this.show({ moves: this.moves.join(","), ply });
  }

  pressKey(event) {
    const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const applies = plies && !isModified(event) && !event.defaultPrevented && !event.target.closest("select");
    if (!applies || !isOnScreen(byId("pyramid"))) return;
    event.preventDefault();
    this.step(plies);
  }

  async show(fields) {
    this.visit?.abort();
    const { signal } = (this.visit = new AbortController());
    const moves = (this.moves = movesIn(fields));
    const ply = /^\d+$/.test(fields.ply) ? Math.min(Number(fields.ply), moves.length) : moves.length;
    const animated = ply === this.ply + 1;
    this.ply = ply;
    showTrouble(null);
    const line = await askBoard("position", { moves, ply }, signal);
    const over = line.ending && ply === moves.length;
    this.board.show(sceneAt(line, ply), { legal: line.legal, mover: line.turn, animated });
    showState(over ? describeResult(line) : `${capitalised(line.turn)} to move.`, over ? line.winner : line.turn);
    showMoves(line, (to) => this.addressAt(to));
    markCurrent(byId("moves"), byId("moves").children[ply - 1]);
    byId("last-move").textContent = describeStep(line, ply).join(" · ");
    byId("play-on").href = `/play${boardQuery}${addressOf({ as: line.turn, moves: moves.slice(0, ply).join(",") })}`;
    byId("play-on").hidden = over;
    this.list([], over ? "The game is over." : "Thinking…");
    byId("longer").hidden = true;
    if (!this.answers.has(this.positionKey)) await sleep(SETTLE_MS);
    if (!over && !signal.aborted) this.appraise({ longer: false });
  }

  async appraise({ longer }) {
    const { signal } = this.visit;
    byId("longer").hidden = true;
    byId("value").textContent = "Thinking…";
    try {
      const key = this.positionKey;
      if (longer || !this.answers.has(key)) {
        const answer = await askBoard("analysis", { moves: this.moves.slice(0, this.ply), longer }, signal);
        this.answers.set(key, { ...answer, final: answer.proven || longer });
      }
      const { summary, moves, final } = this.answers.get(key);
      this.board.annotate((some) => moves.find(({ move }) => some.includes(move)));
      this.list(moves, summary);
      byId("longer").hidden = final;
    } catch (error) {
      if (!signal.aborted) byId("value").textContent = error.message;
    }
  }

  // `moves` come with the best first.
  list(moves, summary) {
    const row = ({ move, tone, sign, words }) => {
      const button = html("button", { class: tone }, html("i", {}, sign), html("code", {}, move), html("span", {}, words));
      return Object.assign(button, { onclick: () => this.try(move) });
    };
    if (document.activeElement.closest("#appraisals, #longer")) byId("appraisals").focus({ preventScroll: true });
    byId("value").textContent = summary;
    byId("appraisals").replaceChildren(...moves.map(row));
  }
}

new Study();
