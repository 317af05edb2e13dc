// A move being entered, one pick at a time. The rules say which picks make each legal move; this only follows them.

const kindOf = ({ action, colour }) => `${action} ${colour}`;
const samePick = (one, other) => one.cell === other.cell && kindOf(one) === kindOf(other);

class MoveInput {
  picks = [];

  // `legal` holds a {move, picks} for each way to enter each move.
  constructor(legal, mover) {
    this.legal = legal;
    this.mover = mover;
  }

  // Whether the picks so far begin this way of entering a move.
  follows({ picks }) {
    return this.picks.every((made, at) => picks[at] && samePick(made, picks[at]));
  }

  get candidates() {
    return this.legal.filter((way) => this.follows(way));
  }

  // The hint, for as long as the person keeps to it.
  get advice() {
    return this.hint && this.follows(this.hint) ? this.hint : undefined;
  }

  // The moves that need no further pick.
  get complete() {
    return [...new Set(this.candidates.filter(({ picks }) => picks.length === this.picks.length).map(({ move }) => move))];
  }

  // Each pick that could come next, with the moves to which it leads.
  get next() {
    const at = this.picks.length;
    const groups = Map.groupBy(this.candidates.filter(({ picks }) => picks[at]), ({ picks }) => `${kindOf(picks[at])} ${picks[at].cell}`);
    return [...groups.values()].map((ways) => ({ ...ways[0].picks[at], moves: ways.map(({ move }) => move) }));
  }

  // Where a mark could mean two things, as a red ball or the mover's own, the person says which kind comes next.
  get kindsToChoose() {
    const { next } = this;
    const distinct = (trait) => new Set(next.map(trait)).size;
    const ambiguous = distinct(({ cell }) => cell) < next.length || distinct(({ action }) => action) < distinct(kindOf);
    const ownFirst = next.toSorted((one, other) => (other.colour === this.mover) - (one.colour === this.mover));
    return ambiguous ? [...new Set(ownFirst.map(kindOf))] : [];
  }

  get kind() {
    const kinds = this.kindsToChoose;
    const advised = this.advice?.picks[this.picks.length];
    return this.chosenKind ?? (kinds.length && advised ? kindOf(advised) : kinds[0]);
  }

  get offered() {
    const { kind } = this;
    return this.next.filter((pick) => !kind || kindOf(pick) === kind);
  }

  get holding() {
    const last = this.picks.at(-1);
    return last?.action === "lift" ? last : undefined;
  }

  // Returns the move, if this pick leaves nothing more to decide.
  add(pick) {
    this.picks.push(pick);
    this.chosenKind = undefined;
    return !this.next.length && this.complete.length === 1 ? this.complete[0] : undefined;
  }

  cancel() {
    this.picks = [];
    this.chosenKind = undefined;
  }

  suggest(hint) {
    this.hint = hint;
    this.chosenKind = undefined;
    if (hint && !this.advice) this.cancel();
  }

  // The board as the picks so far leave it. A lifted ball stays until it is put down.
  preview(scene) {
    const balls = [...scene.balls];
    this.picks.forEach(({ action, colour, cell }, at) => {
      if (action === "lift" && at === this.picks.length - 1) return;
      balls[cell] = action === "place" ? colour : null;
    });
    const placed = this.picks.filter(({ action }) => action === "place").map(({ cell, colour }) => [cell, colour]);
    return this.picks.length ? { ...scene, balls, step: { ...NO_STEP, placed }, gone: [] } : scene;
  }

  describe(pick) {
    return describePick(pick, this.holding);
  }

  get prompt() {
    const { label = "Hint", picks, move } = this.advice ?? {};
    const advised = picks?.[this.picks.length];
    if (advised && (!this.kind || this.kind === kindOf(advised))) return `${label}: ${describePart(advised, this.holding)}.`;
    if (this.advice && !advised) return `${label}: ${this.picks.length ? "end your turn here" : `choose ${move}`}.`;
    const things = [...new Set(this.offered.map((pick) => this.describe(pick)))].join(", or ");
    if (!things) return "Choose your move.";
    if (!this.picks.length) return `${capitalised(things)}: choose a marked cell.`;
    return this.complete.length ? `You may also ${things}.` : `Now ${things}.`;
  }
}
