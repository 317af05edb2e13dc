// What there is to draw at one ply. The page knows no rules: a game is a list of steps, each of which says which balls
// a move placed, moved, dropped and removed (report/steps.py).

const NO_STEP = { placed: [], moved: [], dropped: [], removed: [], gains: [] };
const SIDES = ["white", "black"];

function sceneAfter(before, changes) {
  const step = { ...NO_STEP, ...changes };
  const balls = [...before.balls];
  const travelling = [...step.moved, ...step.dropped];
  for (const [origin] of travelling) balls[origin] = null;
  for (const [origin, target] of travelling) balls[target] = before.balls[origin];
  for (const [cell, colour] of step.placed) balls[cell] = colour;
  const gone = step.removed.map((cell) => [cell, balls[cell]]);
  for (const cell of step.removed) balls[cell] = null;
  const counts = Object.entries(before.counts).map(([label, pair], row) => [
    label,
    pair.map((count, side) => count + (step.gains[2 * row + side] ?? 0)),
  ]);
  return { balls, counts: Object.fromEntries(counts), step, gone, line: [] };
}

function sceneAt(game, ply) {
  const scene = (game?.steps ?? []).slice(0, ply).reduce(sceneAfter, sceneAfter(run.start, NO_STEP));
  return { ...scene, line: (ply === game?.steps.length && game.ending?.line) || [] };
}

const finalScene = (game) => sceneAt(game, game?.steps.length ?? 0);

// The cells on which the mover put a ball down.
const arrivals = ({ placed, moved }) => [...placed.map(([cell]) => cell), ...moved.map(([, target]) => target)];

function describeScene({ balls }) {
  const cellsOf = (colour) => run.cells.filter((_, cell) => balls[cell] === colour).map(({ name }) => name);
  const colours = balls.includes("red") ? [...SIDES, "red"] : SIDES;
  return colours.map((colour) => `${capitalised(colour)}: ${cellsOf(colour).join(" ") || "no balls"}.`).join(" ");
}

// Reserves, captures and the like.
function showCounts(node, { counts }) {
  const figure = (side, count) => html("dd", { class: side, "aria-label": `${side} ${count}` }, html("i", { class: `stone ${side}` }), count);
  node.replaceChildren(
    ...Object.entries(counts).map(([label, pair]) =>
      html("div", {}, html("dt", {}, label), ...SIDES.map((side, place) => figure(side, pair[place]))),
    ),
  );
}

// Both views draw a ball around the origin, in units where it is BALL wide.
const BALL = 40;

const sphere = () => [
  svg("circle", { class: "body", r: BALL / 2 - 0.2 }),
  svg("ellipse", { class: "glint", cx: -1, cy: -11, rx: 6, ry: 3.8, transform: "rotate(-28)" }),
];

function drawBall(scene, cell) {
  const { name } = run.cells[cell];
  const ball = svg("g", { class: `ball ${scene.balls[cell]}`, "data-cell": name }, svg("title", {}, name), ...sphere());
  if (scene.line.includes(cell)) ball.append(svg("circle", { class: "winning", r: BALL / 2 - 1.5 }));
  if (arrivals(scene.step).includes(cell)) ball.append(svg("circle", { class: `last ${scene.errorKind ?? ""}`, r: 4.5 }));
  if (scene.step.dropped.some(([, target]) => target === cell)) ball.append(svg("path", { class: "dropped", d: "M-6-3 0 4 6-3" }));
  return ball;
}

const ring = (kind) => svg("circle", { class: kind, r: BALL / 2 - 2 });

// A mark on an empty cell lies where a ball would touch down, which is where the eye looks for it. `view` says how far
// below the ball's centre that appears, and how much a circle there is squashed.
const seatIn = (view) => svg("g", { transform: `translate(0 ${view.depth}) scale(1 ${view.squash})` });

// A pick is one part of a turn: {action, colour, cell}. `holding` is whether a ball has just been picked up.
function describePick({ action, colour }, holding) {
  if (action === "lift") return `pick up a ${colour} ball`;
  if (action === "remove") return `take back a ${colour} ball`;
  return holding ? "put it down" : `place a ${colour} ball`;
}

function describePart(pick, holding) {
  const words = describePick(pick, holding);
  return `${pick.action === "place" ? words : words.replace(" a ", " the ")} on ${run.cells[pick.cell].name}`;
}

const describeParts = (picks) => picks.map((pick, at) => describePart(pick, picks[at - 1]?.action === "lift")).join(", then ");

const PART_SIGNS = { lift: "M0-10 8 0H3V9H-3V0H-8z", remove: "M-7-4-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0z" };

// The marks of a move that is not on the board, from its part `first` on. Where it has several parts, they are numbered.
function partMarks({ picks }, kind, view, first = 0) {
  const parts = picks.map((pick, at) => ({ ...pick, number: at + 1 })).slice(first);
  return [...Map.groupBy(parts, ({ cell }) => cell)].map(([cell, onCell]) => {
    const [{ action, colour }] = onCell;
    const shapes = action === "place" ? seatIn(view) : svg("g");
    shapes.append(ring("rim"));
    if (action === "place" && picks.length > 1) shapes.append(svg("g", { class: `sample-${colour}` }, svg("circle", { r: 12 })));
    for (const part of onCell.filter((one) => PART_SIGNS[one.action])) shapes.append(svg("path", { class: part.action, d: PART_SIGNS[part.action] }));
    if (picks.length > 1) {
      const numbers = onCell.map(({ number }) => number).join(",");
      const width = 9 + 7 * numbers.length;
      shapes.append(svg("rect", { x: 20 - width, y: -20, width, height: 16, rx: 8 }), svg("text", { x: 20 - width / 2, y: -12 }, numbers));
    }
    return { cell, node: svg("g", { class: `part ${kind}`, "data-cell": run.cells[cell].name }, shapes) };
  });
}

// The marks that belong to a cell and not to a ball: where balls left, and those that the scene's `moreMarks(view)` adds.
function marksOf({ step, gone, moreMarks }, view) {
  const marks = (cells, draw) =>
    [...new Set(cells)].map((cell) => ({ cell, node: filled(draw(), { "data-cell": run.cells[cell].name }, []) }));
  const ghost = (colour) => svg("g", { class: `removed was-${colour}` }, ring(""), svg("path", { d: "M-6-6 6 6M6-6-6 6" }));
  return [
    ...marks(step.moved.map(([origin]) => origin), () => ring("lifted")),
    ...gone.flatMap(([cell, colour]) => marks([cell], () => ghost(colour))),
    ...(moreMarks?.(view) ?? []),
  ];
}
