// The pyramid in parallel projection. Equal spheres that do not overlap can simply be painted from far to near.

const FIRST_YAW = 0.42;
const SIDE_PITCH = 0.55;
// This is steeper than the pyramid's faces, so no ball hides a cell on which another can be placed.
const HIGH_PITCH = 1.15;
const LEVEL_HEIGHT = BALL * Math.SQRT1_2;
const BOARD_TOP = -0.36 * BALL;
const BOARD_THICKNESS = 14;
const BOARD_HALF = (run.size / 2 + 0.48) * BALL;
const MOVE_MS = 300;
const LEAST_DRAG = 10;

function centreOf(cell) {
  const { level, rank, file } = run.cells[cell];
  const offset = (level - run.size + 1) / 2;
  return [(file + offset) * BALL, (rank + offset) * BALL, level * LEVEL_HEIGHT];
}

// Where a ball is when `progress` of the last move has been made.
function centreInFlight({ step }, cell, progress) {
  const end = centreOf(cell);
  if (step.placed.some(([placed]) => placed === cell)) return [end[0], end[1], end[2] + 1.4 * BALL * (1 - progress ** 2)];
  const journey = [...step.moved, ...step.dropped].find(([, target]) => target === cell);
  if (!journey) return end;
  const [x, y, z] = centreOf(journey[0]).map((start, axis) => start + (end[axis] - start) * progress);
  return [x, y, z + (step.moved.includes(journey) ? 1.6 * BALL * Math.sin(Math.PI * progress) : 0)];
}

class Pyramid {
  // A board that is played on is seen from high up, and is drawn as large as fits however it is turned.
  constructor(node, { playable = false, yaw = FIRST_YAW } = {}) {
    const pitch = playable ? HIGH_PITCH : SIDE_PITCH;
    Object.assign(this, { node, playable, pitch, yaw });
    this.view = { depth: -BOARD_TOP * Math.cos(pitch), squash: Math.sin(pitch) };
    this.frame(BOARD_HALF * Math.SQRT2 - 4);
    node.addEventListener("pointerdown", (event) => this.followDrag(event));
  }

  // `reach` is how far from its centre the board extends, across the picture.
  frame(reach) {
    const apex = (run.size - 1) * LEVEL_HEIGHT * Math.cos(this.pitch) + BALL * 0.7;
    const top = Math.max(apex, reach * Math.sin(this.pitch));
    const bottom = reach * Math.sin(this.pitch) + (BOARD_THICKNESS - BOARD_TOP) * Math.cos(this.pitch) + 4;
    this.node.setAttribute("viewBox", [-reach, -top, 2 * reach, top + bottom].join(" "));
  }

  show(scene, animated = false) {
    this.scene = scene;
    this.node.setAttribute("aria-label", describeScene(scene));
    const still = !animated || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const started = performance.now();
    const advance = () => {
      const progress = still ? 1 : Math.min(1, (performance.now() - started) / MOVE_MS);
      this.draw(progress);
      if (progress < 1) this.nextFrame = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.nextFrame);
    advance();
  }

  turn(angle) {
    this.yaw += angle;
    this.draw(1);
  }

  // A press that hardly moves is a tap, of which `onTap` hears if it is set.
  followDrag(press) {
    if (press.button) return;
    let lastX = press.clientX;
    let dragged = false;
    this.node.setPointerCapture(press.pointerId);
    this.node.onpointermove = ({ clientX, clientY }) => {
      dragged ||= Math.hypot(clientX - press.clientX, clientY - press.clientY) >= LEAST_DRAG;
      if (!dragged) return;
      this.turn((clientX - lastX) / 120);
      lastX = clientX;
    };
    this.node.onpointerup = () => dragged || this.onTap?.(press);
    this.node.onlostpointercapture = () => (this.node.onpointermove = this.node.onpointerup = null);
  }

  project([x, y, z]) {
    const away = x * Math.sin(this.yaw) + y * Math.cos(this.yaw);
    return {
      x: x * Math.cos(this.yaw) - y * Math.sin(this.yaw),
      y: -away * Math.sin(this.pitch) - z * Math.cos(this.pitch),
      nearness: z * Math.sin(this.pitch) - away * Math.cos(this.pitch),
    };
  }

  // A level plane at this height, in which y points to the viewer, as it does in text.
  plane(height, ...children) {
    const [right, down, origin] = [[1, 0, 0], [0, -1, 0], [0, 0, height]].map((point) => this.project(point));
    return svg("g", { transform: `matrix(${[right.x, right.y, down.x, down.y, origin.x, origin.y]})` }, ...children);
  }

  draw(progress) {
    const { scene } = this;
    if (this.playable) this.frame(BOARD_HALF * (Math.abs(Math.sin(this.yaw)) + Math.abs(Math.cos(this.yaw))));
    const balls = scene.balls.flatMap((side, cell) => (side ? [{ cell, node: drawBall(scene, cell) }] : []));
    const shade = this.playable ? { cy: 5, r: BALL * 0.72 } : { cy: 9, r: BALL * 0.56 };
    for (const ball of balls) {
      ball.place = this.project(centreInFlight(scene, ball.cell, progress));
      if (run.cells[ball.cell].level) ball.node.prepend(svg("circle", { class: "shade", cx: 1, ...shade }));
    }
    const marks = marksOf(scene, this.view).map((mark) => ({ ...mark, place: this.project(centreOf(mark.cell)) }));
    const leaving = (progress < 1 ? scene.gone : []).map(([cell, colour]) => {
      const [x, y, z] = centreOf(cell);
      const node = svg("g", { class: colour, opacity: 1 - progress }, ...sphere());
      return { node, place: this.project([x, y, z + 1.4 * BALL * progress]) };
    });
    // From high up, the parts of a suggested move can lie over the balls without seeming to float.
    const layer = ({ node, place }) => place.nearness + (this.playable && node.matches(".part") ? 10 * BALL : 0);
    const pieces = [...balls, ...marks, ...leaving].sort((one, other) => layer(one) - layer(other));
    for (const { node, place } of pieces) node.setAttribute("transform", `translate(${place.x} ${place.y})`);
    this.node.replaceChildren(...this.board(), ...pieces.map(({ node }) => node));
  }

  board() {
    const slab = (kind) =>
      svg("rect", { class: kind, x: -BOARD_HALF, y: -BOARD_HALF, width: 2 * BOARD_HALF, height: 2 * BOARD_HALF, rx: 16 });
    const edge = Array.from({ length: BOARD_THICKNESS }, (_, layer) =>
      this.plane(BOARD_TOP - BOARD_THICKNESS + layer, slab(layer ? "edge" : "edge foot")),
    );
    return [...edge, this.plane(BOARD_TOP, slab("top"), ...this.holes(), ...coordinateLabels())];
  }

  holes() {
    return run.cells.slice(0, run.size ** 2).map((_, cell) => {
      const [x, y] = centreOf(cell);
      const [kind, radius] = this.scene.balls[cell] ? ["shade", 0.68] : ["hole", 0.3];
      return svg("circle", { class: kind, cx: x, cy: -y, r: radius * BALL });
    });
  }
}

function coordinateLabels() {
  const margin = BOARD_HALF - 10;
  return Array.from({ length: run.size }, (_, step) => {
    const [along] = centreOf(step);
    return [
      svg("text", { x: along, y: margin }, run.cells[step].name[1]),
      svg("text", { x: -margin, y: -along }, step + 1),
    ];
  }).flat();
}
