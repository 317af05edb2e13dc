// The levels side by side, seen from above, so that no ball is hidden.

const SPACING = BALL + 4;
const LABEL_ROOM = 26;
const LEVELS_VIEW = { flat: true, depth: 0, squash: 1 };

function placeOnLevel(cell) {
  const { level, rank, file } = run.cells[cell];
  return [LABEL_ROOM + (file + 0.5) * SPACING + 4, (run.size - level - rank - 0.5) * SPACING + 4];
}

const trayWidth = (level) => (run.size - level) * SPACING + 8;

function drawLevel(scene, marks, level) {
  const tray = trayWidth(level);
  const onLevel = (cell) => run.cells[cell].level === level;
  const placed = (cell, node) => filled(node, { transform: `translate(${placeOnLevel(cell)})` }, []);
  const picture = svg("svg", { viewBox: `0 0 ${tray + LABEL_ROOM} ${tray + LABEL_ROOM}`, "aria-hidden": true });
  picture.append(svg("rect", { class: "tray", x: LABEL_ROOM, width: tray, height: tray, rx: 14 }));
  if (scene.line.some(onLevel)) {
    picture.append(svg("polyline", { class: "line", points: scene.line.map(placeOnLevel).join(" ") }));
  }
  for (const cell of [...run.cells.keys()].filter(onLevel)) {
    const { name, rank, file } = run.cells[cell];
    const [x, y] = placeOnLevel(cell);
    picture.append(placed(cell, scene.balls[cell] ? drawBall(scene, cell) : svg("circle", { class: "empty", r: 4 })));
    if (rank === 0) picture.append(svg("text", { x, y: tray + LABEL_ROOM / 2 }, name[1]));
    if (file === 0) picture.append(svg("text", { x: LABEL_ROOM / 2, y }, name[2]));
  }
  picture.append(...marks.filter(({ cell }) => onLevel(cell)).map(({ cell, node }) => placed(cell, node)));
  return html("figure", { style: `--width: ${tray + LABEL_ROOM}` }, picture, html("figcaption", {}, `L${level + 1}`));
}

// The style sheet needs the widths to give every level the same scale.
function showLevels(node, scene) {
  const levels = [...Array(run.size).keys()];
  node.style.setProperty("--levels", run.size);
  node.style.setProperty("--widths", levels.reduce((sum, level) => sum + trayWidth(level) + LABEL_ROOM, 0));
  const marks = marksOf(scene, LEVELS_VIEW);
  node.replaceChildren(...levels.map((level) => drawLevel(scene, marks, level)));
}
