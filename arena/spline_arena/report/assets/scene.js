// What there is to draw at one ply. The page knows no rules: each ply comes as a path of cells, in which every cell
// takes the ball of the next one. A path of one cell is a new ball.

const moverOf = (ply) => (ply % 2 ? "white" : "black");
const pathOf = (game, ply) => (ply ? [game.paths[ply - 1]].flat() : []);

function ballsAt(game, ply) {
  const balls = run.cells.map(() => null);
  for (let played = 1; played <= ply; played++) {
    const path = pathOf(game, played);
    if (path.length === 1) balls[path[0]] = moverOf(played);
    else path.forEach((cell, step) => (balls[cell] = balls[path[step + 1]] ?? null));
  }
  return balls;
}

function sceneAt(game, ply) {
  const keptTheWin = game?.mistakes?.[ply];
  return {
    balls: ballsAt(game, ply),
    path: pathOf(game, ply),
    line: ply === game?.paths.length ? game.line : [],
    mistake: Boolean(keptTheWin),
    better: run.cells.flatMap(({ name }, cell) => (keptTheWin?.includes(name) ? [cell] : [])),
  };
}

function describeScene({ balls }) {
  const cellsOf = (side) => run.cells.filter((_, cell) => balls[cell] === side).map(({ name }) => name);
  return ["white", "black"].map((side) => `${capitalised(side)}: ${cellsOf(side).join(" ") || "no balls"}.`).join(" ");
}

// Both views draw a ball around the origin, in units where it is BALL wide.
const BALL = 40;

function drawBall(scene, cell) {
  const side = scene.balls[cell];
  const ball = svg("g", { class: `ball ${side}`, "data-cell": run.cells[cell].name });
  ball.append(
    svg("title", {}, run.cells[cell].name),
    svg("circle", { class: "body", r: BALL / 2 - 0.2 }),
    svg("ellipse", { class: "glint", cx: -1, cy: -11, rx: 6, ry: 3.8, transform: "rotate(-28)" }),
  );
  if (scene.line.includes(cell)) ball.append(svg("circle", { class: "winning", r: BALL / 2 - 1.5 }));
  if (scene.path[0] === cell) ball.append(svg("circle", { class: classes({ last: true, mistake: scene.mistake }), r: 4.5 }));
  if (scene.path.slice(1, -1).includes(cell)) ball.append(svg("path", { class: "dropped", d: "M-6-3 0 4 6-3" }));
  return ball;
}

// Rings for where a ball was lifted from, and for the moves that would have kept the win.
function ringsOf(scene) {
  const lifted = scene.path.slice(1, 2).map((cell) => [cell, "lifted"]);
  return [...lifted, ...scene.better.map((cell) => [cell, "better"])].map(([cell, kind]) => ({
    cell,
    node: svg("circle", { class: kind, r: BALL / 2 - 2, "data-cell": run.cells[cell].name }),
  }));
}
