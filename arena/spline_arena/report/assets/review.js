// Where a game turned: a chart of each side's chances, with its mistakes and blunders (report/replay.py).

// A mistake is proved and a blunder is estimated, so they never share a sign, a colour or a count.
// An inaccuracy or a shortening is marked only as a turning point, and is counted with neither.
const ERROR_SIGNS = { mistake: "?", blunder: "?!", inaccuracy: "▾", shortening: "▾" };
const ERROR_NAMES = { mistake: "a mistake", blunder: "a blunder", inaccuracy: "an inaccuracy", shortening: "a quicker loss" };
const MOST_BETTER_MOVES = 6;

const errorAt = (game, ply) => game.review?.errors.find((error) => error.ply === ply);

// The better moves to draw: all of them if each is one ball, and otherwise the first.
function betterMoves({ better, picks }) {
  if (picks) return [{ picks }];
  return better.map((move) => ({ picks: [{ action: "place", cell: run.cells.findIndex(({ name }) => name === move) }] }));
}

function describeError({ steps }, { kind, ply, better, before, after }) {
  const side = capitalised(steps[ply - 1].mover);
  if (kind === "shortening") return `A quicker loss: ${side} can now be beaten by ply ${after}. ${better[0]} holds out until ply ${before}.`;
  const fall = `from ${Math.round(100 * before)}% to ${Math.round(100 * after)}%`;
  if (kind !== "mistake") return `${capitalised(kind)}, by estimate: ${side}'s chances fall ${fall}. Better: ${better[0]}.`;
  const others = better.length > MOST_BETTER_MOVES ? ` and ${better.length - MOST_BETTER_MOVES} more` : "";
  const remedy = better.length ? ` To keep it: ${better.slice(0, MOST_BETTER_MOVES).join(", ")}${others}.` : "";
  return `Mistake: ${side} throws away a proved win.${remedy}`;
}

function describeChances({ review }, ply) {
  const white = review?.chances[ply];
  if (!Number.isFinite(white)) return "";
  if (ply < review.proved) return `Estimate: White ${white}%, Black ${100 - white}%`;
  return white === 50 ? "Proved: a draw" : `Proved: ${white ? "White" : "Black"} wins`;
}

// The [ply, White's chances] that one side's engine reported. Its `cp` is read on the Elo scale, as a judge's is.
function ownChances({ steps, scores = [], opening }, side) {
  return scores.flatMap((score, own) => {
    const [unit, value] = score?.split(" ") ?? [];
    if (!unit || steps[opening + own].mover !== side) return [];
    const share = unit === "mate" ? Number(value > 0) : 1 / (1 + 10 ** (-value / 400));
    return [[opening + own + 1, 100 * (side === "white" ? share : 1 - share)]];
  });
}

// White's share of the picture rises from the bottom. A stretch with no chances is left hatched.
// No slope joins the last estimate to the first proof, since the move between them may have cost nothing.
function drawChances({ chances, proved }) {
  const stretch = (kind, wanted) => {
    const plies = [...chances.keys()].filter((ply) => ply && chances[ply] !== null && chances[ply - 1] !== null && wanted(ply));
    const end = (ply) => chances[ply === proved ? ply - 1 : ply];
    const upTo = (edge) => plies.map((ply) => `M${ply - 1} ${edge}V${100 - chances[ply - 1]}L${ply} ${100 - end(ply)}V${edge}z`).join("");
    return plies.length ? [svg("g", { class: kind }, svg("path", { class: "for-black", d: upTo(0) }), svg("path", { class: "for-white", d: upTo(100) }))] : [];
  };
  return [...stretch("estimated", (ply) => ply <= proved), ...stretch("proved", (ply) => ply > proved)];
}

// Each point is a line of no length too, so that a lone score shows.
function drawOwnChances(points, side) {
  const corners = points.map(([ply, white]) => `${ply} ${(100 - white).toFixed(1)}`);
  return svg("path", { class: `own of-${side}`, d: `M${corners[0]}L${corners.join(" ")}` });
}

// Draws into the macro `review_chart`.
class ReviewChart {
  // `onPly` hears of the ply at which the reader points.
  constructor(onPly) {
    byId("chances").onclick = ({ target, clientX, clientY }) => {
      const { x, y, width } = byId("chances").getBoundingClientRect();
      if (!target.closest("[data-ply]")) return onPly(this.first + Math.round(clamp((clientX - x) / width, 0, 1) * this.plies));
      // Marks may overlap, so the one that is meant is the nearest and not the topmost.
      const distance = ({ offsetLeft, offsetTop }) => Math.hypot(x + offsetLeft - clientX, y + offsetTop - clientY);
      const [nearest] = [...byId("chances").querySelectorAll("[data-ply]")].sort((one, other) => distance(one) - distance(other));
      byId("errors").querySelector(`[data-ply="${nearest.dataset.ply}"]`).click();
    };
  }

  // `addressOfError(error)` is where a mistake or a blunder leads. Returns whether there is anything to show.
  show(game, addressOfError) {
    const { review, steps, opening } = game;
    // The chart begins where the engines did.
    Object.assign(this, { game, first: opening, plies: steps.length - opening });
    const lines = SIDES.map((side) => [ownChances(game, side), side]).filter(([points]) => points.length);
    const picture = svg("svg", { viewBox: `${opening} 0 ${this.plies} 100`, preserveAspectRatio: "none", role: "img", "aria-label": "Each side's chances over the plies" });
    picture.append(...(review ? drawChances(review) : []), svg("path", { class: "even", d: `M${opening} 50H${steps.length}` }));
    picture.append(...lines.map((line) => drawOwnChances(...line)));
    const errors = review?.errors ?? [];
    const traits = (error) => ({ class: error.kind, "data-ply": error.ply, title: describeError(game, error) });
    const marks = errors.map((error) => {
      const white = review.chances[error.ply] ?? review.chances[error.ply - 1] ?? 50;
      const style = `left: ${this.across(error.ply)}; top: ${100 - clamp(white, 12, 88)}%`;
      return html("b", { ...traits(error), style, "aria-hidden": true }, ERROR_SIGNS[error.kind]);
    });
    const entries = errors.map((error) => {
      const { move, mover } = steps[error.ply - 1];
      const stone = html("i", { class: `stone ${mover}`, role: "img", "aria-label": mover });
      const label = `${error.ply}. ${move} ${ERROR_NAMES[error.kind].replace(/^an? /, "")}`;
      const turning = error.ply === review.turning && { "data-turning": "turning point" };
      return html("a", { ...traits(error), href: addressOfError(error), ...turning }, stone, label);
    });
    this.cursor = html("i", { class: "cursor" });
    byId("chances").replaceChildren(picture, ...SIDES.map((side) => html("i", { class: `stone ${side}` })), this.cursor, ...marks);
    byId("errors").replaceChildren(...entries);
    for (const entry of byId("chances-key").querySelectorAll("[data-drawn]")) entry.hidden = !picture.querySelector(entry.dataset.drawn);
    byId("unknown-chances").hidden = !review?.chances.slice(opening).includes(null);
    return this.plies > 0 && Boolean(review || lines.length);
  }

  across(ply) {
    return `${(100 * (ply - this.first)) / this.plies}%`;
  }

  // With no `ply`, the position on show is not one of this game's.
  point(ply, errorPly = ply) {
    this.cursor.hidden = !(ply >= this.first);
    this.cursor.style.left = this.across(ply);
    byId("chances-now").textContent = describeChances(this.game, ply) || "Each side's chances: higher is better for White";
    const list = byId("errors");
    const entry = list.querySelector(`[data-ply="${errorPly}"]`);
    markCurrent(list, entry);
    if (entry) list.scrollLeft = clamp(list.scrollLeft, entry.offsetLeft + entry.offsetWidth - list.clientWidth, entry.offsetLeft);
  }
}
