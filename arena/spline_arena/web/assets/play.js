// Starts a game against an engine.

// An answer that comes at once would land while the person's own ball is still falling.
const LEAST_THINKING_MS = 450;

class PlayPage extends BoardPage {
  start() {
    const settings = () => ({ opponent: byId("opponent").value, as: byId("side").value });
    // A finished game belongs to the two who played it, so other settings start another.
    const resettle = () => this.change({ ...settings(), ...(this.line?.ending && { moves: [] }) }, { newEntry: true });
    byId("opponent").onchange = byId("side").onchange = resettle;
    byId("new-game").onclick = () => this.newGame();
    byId("again").onclick = () => this.newGame();
    byId("undo").onclick = () => this.undo();
    this.board.onDraw = () => this.offerUndo();
    byId("hint").onclick = () => this.hint();
    super.start();
  }

  follow({ moves, opponent, as }) {
    const offered = (id, value) => [...byId(id).options].find((option) => option.value === value);
    const chosen = (id, value) => offered(id, value) ?? byId(id).querySelector("[selected]");
    const loading = super.follow({ moves, ply: moves.length, opponent: chosen("opponent", opponent).value, as: chosen("side", as).value });
    if (opponent && !offered("opponent", opponent)) {
      showTrouble(`There is no opponent ${opponent} for this game, so you play ${chosen("opponent").dataset.name}.`);
    }
    return loading;
  }

  get opponentName() {
    return byId("opponent").selectedOptions[0].dataset.name;
  }

  get ownTurn() {
    return !this.line.ending && this.line.turn === this.state.as;
  }

  play(move) {
    this.change({ moves: [...this.state.moves, move] });
  }

  // This works even where the position in the address did not load.
  newGame() {
    if (this.state && lastOwnPly(this.state) >= 0) this.abandoned = this.state;
    this.address.jump(addressOfState({ ...(this.state ?? this.address.fields), moves: [] }));
  }

  // It takes back the last thing that the person did: a part of a turn, a move, or New game.
  undo() {
    if (!this.state) return;
    const ply = lastOwnPly(this.wanted);
    if (this.board.isInMidTurn) this.board.cancel();
    else if (ply >= 0) this.change({ moves: this.wanted.moves.slice(0, ply) });
    else if (this.abandoned) this.change(this.abandoned);
  }

  offerUndo() {
    byId("undo").ariaDisabled = !(this.board.isInMidTurn || this.abandoned || (this.state && lastOwnPly(this.state) >= 0));
  }

  draw(animated) {
    const { line, state, ownTurn } = this;
    if (lastOwnPly(state) >= 0) this.abandoned = undefined;
    byId("opponent").value = state.opponent;
    byId("side").value = state.as;
    const note = line.ending ? describeResult(line) : "";
    this.board.show(sceneAt(line, state.ply), { legal: ownTurn ? line.legal : [], mover: line.turn, animated, note });
    if (!line.ending) showHeadline(ownTurn ? "Your move." : `${this.opponentName} is to move.`, line.turn);
    else showHeadline(!line.winner ? "A draw." : line.winner === state.as ? "You win!" : `${this.opponentName} wins.`, line.winner);
    byId("last-move").textContent = describeStep(line, state.ply).join(" · ");
    byId("analyse").href = this.linkTo("analyse", { review: state.ply ? SAME_LINE : null, ply: undefined });
    byId("again").hidden = !line.ending;
    // These are not `disabled`, which would drop the keyboard's focus.
    byId("hint").ariaDisabled = !ownTurn;
  }

  async proceed(signal) {
    if (this.ownTurn || this.line.ending) return;
    const { moves, opponent } = this.state;
    showHeadline(`${this.opponentName} is thinking…`, this.line.turn);
    const [{ move }] = await Promise.all([askBoard("reply", { moves, opponent }, signal), sleep(LEAST_THINKING_MS)]);
    if (!signal.aborted) this.go({ ...this.state, moves: [...moves, move], ply: moves.length + 1 });
  }

  async hint() {
    if (!this.state || this.wanted !== this.state || byId("hint").ariaDisabled === "true") return;
    const { signal } = this.visit;
    showTrouble(null);
    byId("retry").hidden = true;
    byId("hint").ariaDisabled = true;
    byId("last-move").textContent = "Looking for a good move…";
    try {
      const hint = await askBoard("hint", { moves: this.state.moves }, signal);
      this.board.suggest(hint);
      byId("last-move").textContent = `Hint: ${hint.picks.length > 1 ? describeParts(hint.picks) : hint.move}.`;
      byId("hint").ariaDisabled = false;
    } catch (error) {
      if (!signal.aborted) this.fail(error, () => this.hint());
    }
  }
}

// How many moves came before the person's last one, or -1.
const lastOwnPly = ({ moves, as }) => moves.findLastIndex((_, ply) => SIDES[ply % 2] === as);

new PlayPage().start();
