// One game, a ply at a time.

const AUTOPLAY_MS = 750;

const linkTo = (game, ply) => `#game=${game.id}${ply === undefined ? "" : `&ply=${ply}`}`;

function duration(microseconds) {
  const [unit, size] = microseconds >= 999_500 ? ["s", 1e6] : microseconds >= 1e3 ? ["ms", 1e3] : ["µs", 1];
  return `${Number((microseconds / size).toPrecision(3))} ${unit}`;
}

function describeResult(game) {
  const result = game.winner ? `${capitalised(game.winner)} wins` : "Drawn";
  return game.ending ? `${result} ${game.ending.words}.` : `${result}: ${game.fault ?? game.reason}.`;
}

// What the move did, as phrases.
function describeStep({ steps }, ply) {
  if (!ply) return [run.start.balls.some(Boolean) ? "The start." : "The empty board."];
  const { move, mover, dropped, removed } = steps[ply - 1];
  const balls = (cells, one, many) => (cells ? [cells.length === 1 ? `1 ball ${one}` : `${cells.length} balls ${many}`] : []);
  const effects = [...balls(dropped, "drops", "drop"), ...balls(removed, "leaves the board", "leave the board")];
  return [`${capitalised(mover)} plays ${move}`, ...effects];
}

function describePly(game, ply) {
  const own = ply - game.opening - 1;
  const score = game.scores?.[own];
  const details = own < 0 ? ["opening"] : [duration(game.times[own] ?? 0), ...(score ? [`score ${score}`] : [])];
  return [...describeStep(game, ply), ...(ply ? details : [])].join(" · ");
}

function describeSearch(game, ply) {
  const [depth, nodes, pv] = game.searches?.[ply - game.opening - 1] ?? [];
  const nodesCounted = Number.isFinite(nodes) && `${count(nodes)} node${nodes === 1 ? "" : "s"}`;
  return [Number.isFinite(depth) && `depth ${depth}`, nodesCounted, pv && `pv ${pv}`].filter(Boolean).join(" · ");
}

// `addressAt(ply)` is where each move leads.
function showMoves(game, addressAt) {
  const links = game.steps.map(({ move, mover }, index) => {
    const ply = index + 1;
    const kind = classes({ [mover]: true, opening: ply <= game.opening });
    return html("a", { href: addressAt(ply), class: kind, tabindex: -1 }, html("small", {}, ply), move);
  });
  if (byId("moves").contains(document.activeElement)) byId("moves").focus({ preventScroll: true });
  byId("moves").replaceChildren(...links);
  byId("moves").style.setProperty("--longest", Math.max(0, ...game.steps.map(({ move }) => move.length)));
}

// Signs the mistakes and blunders in the list of moves.
function markErrors(errors) {
  for (const { kind, ply } of errors) {
    const link = byId("moves").children[ply - 1];
    if (!link.matches(`.${kind}`)) link.append(ERROR_SIGNS[kind]);
    link.classList.add(kind);
  }
}

function showPlayers(game) {
  for (const side of SIDES) {
    const stone = html("i", { class: `stone ${side}`, role: "img", "aria-label": side });
    const badge = game.winner === side ? [html("span", { class: "badge" }, "won")] : [];
    byId(`${side}-player`).replaceChildren(stone, engineName(game[side]), ...badge);
  }
}

// The page has room for only some reports. A served game brings its own.
function forfeitReport({ id, fault, report }) {
  if (!fault) return "";
  if (byId(`forfeit-${id}`)) return html("a", { href: `#forfeit-${id}` }, "The report of this forfeit");
  if (report) return html("details", {}, html("summary", {}, "The report of this forfeit"), html("pre", {}, report));
  const command = run.public ? [] : [". For its own: ", html("code", {}, `arena show RUN ${id}`)];
  return html("p", {}, html("a", { href: "#forfeits" }, "The reports of forfeits like this"), ...command);
}

// The key explains only the marks that this game has.
function showKey({ steps, ending, erred, blundered, costliest, review }) {
  const others = { line: ending?.line.length, mistake: erred?.length, blunder: blundered?.length, costliest, better: review?.errors.length };
  for (const entry of document.querySelectorAll("[data-mark]")) {
    entry.hidden = !others[entry.dataset.mark] && !steps.some((step) => step[entry.dataset.mark]);
  }
}

class Replay {
  pyramid = new Pyramid(byId("pyramid"));
  chart = new ReviewChart((ply) => this.step(ply - this.ply));

  // `onStep` hears of each ply that the reader moves to, and `onShow` of each that is drawn.
  constructor(onStep, onShow) {
    Object.assign(this, { onStep, onShow });
    byId("first").onclick = () => this.step(-Infinity);
    byId("back").onclick = () => this.step(-1);
    byId("forward").onclick = () => this.step(1);
    byId("last").onclick = () => this.step(Infinity);
    byId("play").onclick = () => (this.timer ? this.pause() : this.play());
    byId("turn").onclick = () => this.pyramid.turn(Math.PI / 2);
    byId("slider").oninput = ({ target }) => this.step(target.valueAsNumber - this.ply);
  }

  open(game, ply = Infinity) {
    this.pause();
    if (game !== this.game) {
      this.game = game;
      byId("game-title").textContent = `Game ${game.label ?? game.id}`;
      showPlayers(game);
      showMoves(game, (to) => linkTo(game, to));
      markErrors(game.review?.errors ?? []);
      byId("review-chart").hidden = !this.chart.show(game, (error) => linkTo(game, error.ply));
      showKey(game);
      byId("grade").textContent = game.grade ?? "Not graded.";
      byId("forfeit-report").replaceChildren(forfeitReport(game));
      byId("search").hidden = !game.searches;
      byId("slider").max = game.steps.length;
      this.ply = NaN;
    }
    this.show(ply);
  }

  step(plies) {
    this.open(this.game, this.ply + plies);
    this.onStep();
  }

  play() {
    if (this.ply === this.game.steps.length) this.step(-Infinity);
    byId("play").setAttribute("aria-pressed", true);
    this.timer = setInterval(() => {
      this.show(this.ply + 1);
      this.onStep();
      if (this.ply === this.game.steps.length) this.pause();
    }, AUTOPLAY_MS);
  }

  pause() {
    this.timer = clearInterval(this.timer);
    byId("play").setAttribute("aria-pressed", false);
  }

  show(wanted) {
    const ply = clamp(wanted, 0, this.game.steps.length);
    const error = errorAt(this.game, ply);
    const moreMarks = (view) => (error ? betterMoves(error) : []).flatMap((move) => partMarks(move, "better", view));
    const scene = { ...sceneAt(this.game, ply), errorKind: error?.kind, moreMarks };
    this.pyramid.show(scene, ply === this.ply + 1);
    this.ply = ply;
    showLevels(byId("levels"), scene);
    showCounts(byId("counts"), scene);
    byId("slider").value = ply;
    this.explain(error);
    this.chart.point(ply);
    markCurrent(byId("moves"), byId("moves").children[ply - 1]);
    this.onShow?.(this.game, ply);
  }

  explain(error) {
    const { game, ply } = this;
    byId("permalink").href = linkTo(game, ply);
    byId("permalink").textContent = `Ply ${ply} of ${game.steps.length}`;
    byId("last-move").textContent = describePly(game, ply);
    byId("search").textContent = describeSearch(game, ply);
    byId("verdict").textContent = error ? describeError(game, error) : "";
    byId("verdict").className = error?.kind ?? "";
    byId("result").textContent = ply === game.steps.length ? describeResult(game) : "";
  }
}

// Scrolls the list alone: scrollIntoView would move the page too.
function markCurrent(list, item) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!item) return;
  item.setAttribute("aria-current", true);
  list.scrollTop = clamp(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight, item.offsetTop);
}
