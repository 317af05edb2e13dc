// One game, a ply at a time.

const AUTOPLAY_MS = 750;

const linkTo = (game, ply) => `#game=${game.id}${ply === undefined ? "" : `&ply=${ply}`}`;

function duration(microseconds) {
  const [unit, size] = microseconds >= 999_500 ? ["s", 1e6] : microseconds >= 1e3 ? ["ms", 1e3] : ["µs", 1];
  return `${Number((microseconds / size).toPrecision(3))} ${unit}`;
}

function describeResult(game) {
  const result = game.winner ? `${capitalised(game.winner)} wins` : "Drawn";
  const line = game.line.map((cell) => run.cells[cell].name).join(" ");
  return line ? `${result} with the line ${line}.` : `${result}: ${game.fault ?? run.reasons[game.reason]}.`;
}

function describePly(game, ply) {
  if (!ply) return "The empty board.";
  const own = ply - game.opening - 1;
  const score = game.scores?.[own];
  const drops = pathOf(game, ply).length - 2;
  const details = own < 0 ? ["opening"] : [duration(game.times[own] ?? 0), ...(score ? [`score ${score}`] : [])];
  if (drops > 0) details.unshift(drops === 1 ? "1 ball drops" : `${drops} balls drop`);
  return [`${capitalised(moverOf(ply))} plays ${game.moves.split(" ")[ply - 1]}`, ...details].join(" · ");
}

function moveLinks(game) {
  return game.moves.split(" ").filter(Boolean).map((move, index) => {
    const ply = index + 1;
    const mistake = game.mistakes?.[ply];
    const kind = classes({ [moverOf(ply)]: true, opening: ply <= game.opening, mistake });
    const label = [html("small", {}, ply), mistake ? `${move}?` : move];
    return html("a", { href: linkTo(game, ply), class: kind, tabindex: -1 }, ...label);
  });
}

function playerLabel(game, side) {
  const badge = game.winner === side ? [html("span", { class: "badge" }, "won")] : [];
  return [html("i", { class: `stone ${side}`, role: "img", "aria-label": side }), engineName(game[side]), ...badge];
}

class Replay {
  pyramid = new Pyramid(byId("pyramid"));

  // `onStep` hears of each ply that the reader moves to.
  constructor(onStep) {
    this.onStep = onStep;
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
      byId("game-title").textContent = `Game ${game.id}`;
      for (const side of ["white", "black"]) byId(`${side}-player`).replaceChildren(...playerLabel(game, side));
      byId("moves").replaceChildren(...moveLinks(game));
      byId("moves").style.setProperty("--longest", Math.max(...game.moves.split(" ").map((move) => move.length)));
      byId("slider").max = game.paths.length;
      this.ply = NaN;
    }
    this.show(ply);
  }

  step(plies) {
    this.open(this.game, this.ply + plies);
    this.onStep();
  }

  play() {
    if (this.ply === this.game.paths.length) this.step(-Infinity);
    byId("play").setAttribute("aria-pressed", true);
    this.timer = setInterval(() => {
      this.show(this.ply + 1);
      this.onStep();
      if (this.ply === this.game.paths.length) this.pause();
    }, AUTOPLAY_MS);
  }

  pause() {
    this.timer = clearInterval(this.timer);
    byId("play").setAttribute("aria-pressed", false);
  }

  show(wanted) {
    const ply = clamp(wanted, 0, this.game.paths.length);
    const scene = sceneAt(this.game, ply);
    this.pyramid.show(scene, ply === this.ply + 1);
    this.ply = ply;
    showLevels(byId("levels"), scene);
    byId("slider").value = ply;
    this.explain();
    markCurrent(byId("moves"), byId("moves").children[ply - 1]);
  }

  explain() {
    const { game, ply } = this;
    const keptTheWin = game.mistakes?.[ply];
    byId("permalink").href = linkTo(game, ply);
    byId("permalink").textContent = `Ply ${ply} of ${game.paths.length}`;
    byId("last-move").textContent = describePly(game, ply);
    byId("verdict").textContent = keptTheWin ? `This throws the win away. To keep it: ${keptTheWin.join(", ")}.` : "";
    byId("result").textContent = ply === game.paths.length ? describeResult(game) : "";
  }
}

// Scrolls the list alone: scrollIntoView would move the page too.
function markCurrent(list, item) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!item) return;
  item.setAttribute("aria-current", true);
  list.scrollTop = clamp(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight, item.offsetTop);
}
