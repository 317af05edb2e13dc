// Starts a game against an engine. The address holds all of it: the opponent, the person's colour and the moves.

// An answer that comes at once would land while the person's own ball is still falling.
const LEAST_THINKING_MS = 450;

class Sitting {
  address = new Address((fields) => this.show(fields));
  board = new Board((move) => this.stepTo([...this.moves, move]));

  constructor() {
    for (const id of ["opponent", "side"]) byId(id).onchange = () => this.jumpTo(this.moves);
    byId("new-game").onclick = byId("again").onclick = () => this.jumpTo([]);
    byId("undo").onclick = () => this.stepTo(this.moves.slice(0, this.lastOwnPly));
    byId("hint").onclick = () => this.hint();
    byId("retry").onclick = () => this.address.follow();
    addEventListener("pagehide", () => this.visit.abort());
    addEventListener("pageshow", ({ persisted }) => persisted && this.address.follow());
    this.address.follow();
  }

  get lastOwnPly() {
    return this.line.steps.findLastIndex(({ mover }) => mover === byId("side").value);
  }

  addressWith(moves) {
    return addressOf({ opponent: byId("opponent").value, as: byId("side").value, moves: moves.join(",") });
  }

  jumpTo(moves) {
    this.address.jump(this.addressWith(moves));
  }

  stepTo(moves) {
    this.address.step(this.addressWith(moves));
    this.playFrom(moves);
  }

  show(fields) {
    for (const [select, wanted] of [[byId("opponent"), fields.opponent], [byId("side"), fields.as]]) {
      select.value = wanted;
      if (!select.value) select.value = select.querySelector("[selected]").value;
    }
    this.playFrom(movesIn(fields));
  }

  async playFrom(moves) {
    this.visit?.abort();
    const { signal } = (this.visit = new AbortController());
    const animated = moves.length === this.moves?.length + 1;
    this.moves = moves;
    byId("retry").hidden = true;
    showTrouble(null);
    try {
      this.line = await askBoard("position", { moves }, signal);
      const ownTurn = this.line.turn === byId("side").value;
      this.draw(ownTurn, animated);
      if (ownTurn || this.line.ending) return;
      const asked = askBoard("reply", { moves, opponent: byId("opponent").value }, signal);
      const [{ move }] = await Promise.all([asked, sleep(LEAST_THINKING_MS)]);
      if (!signal.aborted) this.stepTo([...moves, move]);
    } catch (error) {
      if (signal.aborted) return;
      showTrouble(error.message);
      showState("The game cannot go on.");
      byId("retry").hidden = false;
    }
  }

  draw(ownTurn, animated) {
    const { line, moves } = this;
    const opponent = byId("opponent").selectedOptions[0].dataset.name;
    this.board.show(sceneAt(line, moves.length), { legal: ownTurn ? line.legal : [], mover: line.turn, animated });
    if (line.ending) {
      showState(!line.winner ? "A draw." : line.winner === byId("side").value ? "You win!" : `${opponent} wins.`, line.winner);
      byId("prompt").textContent = describeResult(line);
    } else {
      showState(ownTurn ? "Your move." : `${opponent} is thinking…`, line.turn);
    }
    byId("last-move").textContent = describeStep(line, moves.length).join(" · ");
    showMoves(line, (ply) => `/analyse${boardQuery}${addressOf({ moves: moves.join(","), ply })}`);
    markCurrent(byId("moves"), byId("moves").lastChild);
    byId("analyse").href = `/analyse${boardQuery}${addressOf({ moves: moves.join(",") })}`;
    byId("again").hidden = !line.ending;
    // Not `disabled`, which would drop the keyboard's focus while the engine thinks.
    byId("hint").ariaDisabled = !ownTurn || Boolean(line.ending);
    byId("undo").disabled = this.lastOwnPly < 0;
  }

  async hint() {
    if (byId("hint").ariaDisabled === "true") return;
    byId("hint").ariaDisabled = true;
    byId("last-move").textContent = "Looking for a good move…";
    try {
      const step = await askBoard("hint", { moves: this.moves }, this.visit.signal);
      this.board.suggest(step);
      byId("last-move").textContent = `Hint: ${step.move}, marked in green.`;
    } finally {
      if (this.board.entry.legal.length) byId("hint").ariaDisabled = false;
    }
  }
}

new Sitting();
