// A board on which a person moves: the legal cells, the guidance above them, and the keys.

// In the pyramid a free cell is marked where its ball would touch down, which is where the eye looks for it.
const SEAT_DEPTH = -BOARD_TOP * Math.cos(PITCH);

function drawTarget({ action, colour, cell }, view, label, appraisal) {
  const target = svg("g", { class: `target ${action} ${appraisal?.tone ?? ""}`, "data-target": run.cells[cell].name });
  const seated = view === "pyramid" && action === "place";
  const shape = (kind, radius) =>
    svg("ellipse", { class: kind, rx: radius, ry: radius * (seated ? Math.sin(PITCH) : 1), cy: seated ? SEAT_DEPTH : 0 });
  target.append(svg("title", {}, label), shape("reach", BALL / 2 + (view === "levels" ? 2 : 0)));
  target.append(shape("spot", action !== "place" || (appraisal && !seated) ? 17 : seated ? 12 : 9));
  if (appraisal) target.append(svg("text", { y: seated ? SEAT_DEPTH : 0, class: classes({ wordy: appraisal.sign.length > 1 }) }, appraisal.sign));
  if (action === "place") target.append(svg("g", { class: `ghost ${colour}` }, ...sphere()));
  return view === "levels" ? filled(target, { role: "button", tabindex: -1, "aria-label": label }, []) : target;
}

class Board {
  pyramid = new Pyramid(byId("pyramid"));

  // `onMove` hears of each move that the person completes.
  constructor(onMove) {
    this.onMove = onMove;
    byId("turn").onclick = () => this.pyramid.turn(Math.PI / 2);
    byId("levels").onclick = ({ target }) => this.touch(target);
    byId("levels").onkeydown = (event) => this.pressKey(event);
    byId("levels").tabIndex = -1;
    this.pyramid.onTap = (target) => this.touch(target);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.cancel());
    this.show(finalScene(), {});
  }

  // With no `legal` moves the board is only to look at.
  show(scene, { legal = [], mover, animated = false }) {
    Object.assign(this, { scene, entry: new MoveEntry(legal, mover), appraise: undefined });
    this.draw(animated);
  }

  suggest(step) {
    this.scene = { ...this.scene, better: [{ ...NO_STEP, ...step }] };
    this.draw();
  }

  // `appraise(moves)` gives the {tone, sign, words} of the best of some moves.
  annotate(appraise) {
    this.appraise = appraise;
    this.draw();
  }

  draw(animated = false) {
    const focused = document.activeElement.closest("#levels, #choices");
    const scene = { ...this.entry.preview(this.scene), moreMarks: (view) => this.marks(view) };
    const hadFocus = document.activeElement.dataset.target ?? this.lastCell;
    this.pyramid.show(scene, animated);
    showLevels(byId("levels"), scene);
    showCounts(byId("counts"), scene);
    this.showChoices();
    const targets = this.targets();
    for (const picture of byId("levels").querySelectorAll("svg:has(.target)")) picture.removeAttribute("aria-hidden");
    const stop = targets.find(({ dataset }) => dataset.target === hadFocus) ?? targets[0];
    stop?.setAttribute("tabindex", 0);
    if (focused) (stop ?? byId("choices").firstChild ?? byId("levels")).focus({ preventScroll: true });
  }

  targets() {
    return [...byId("levels").querySelectorAll(".target")];
  }

  marks(view) {
    const { entry } = this;
    const held = entry.holding ? [{ cell: entry.holding.cell, node: filled(ring("held"), { "data-held": true }, []) }] : [];
    const targets = entry.offered.map((pick) => {
      const appraisal = this.appraise?.(pick.moves);
      const label = `${run.cells[pick.cell].name}: ${entry.describe(pick)}${appraisal ? ` (${appraisal.words})` : ""}`;
      return { cell: pick.cell, node: drawTarget(pick, view, label, appraisal) };
    });
    return [...held, ...targets];
  }

  showChoices() {
    const { entry } = this;
    const button = (words, onclick, attributes) => Object.assign(html("button", { class: "worded", ...attributes }, words), { onclick });
    const kinds = entry.kindsToChoose.map((kind) => {
      const [action, colour] = kind.split(" ");
      const choose = () => ((entry.chosenKind = kind), this.draw());
      return button(capitalised(entry.describe({ action, colour })), choose, { "aria-pressed": kind === entry.kind });
    });
    const alone = entry.picks.length && entry.complete.length === 1;
    const endings = entry.complete.map((move) => button(alone ? "Done" : move, () => this.finish(move)));
    const cancel = entry.picks.length ? [button("Cancel", () => this.cancel(), { title: "Start this move again (Esc)" })] : [];
    byId("choices").replaceChildren(...kinds, ...endings, ...cancel);
    byId("prompt").textContent = entry.legal.length ? entry.prompt : "";
  }

  touch(node) {
    const name = node?.closest("[data-target]")?.dataset.target;
    const pick = this.entry.offered.find(({ cell }) => run.cells[cell].name === name);
    if (node?.closest("[data-held]")) this.cancel();
    if (!pick) return;
    this.lastCell = name;
    const move = this.entry.add(pick);
    if (move) this.finish(move);
    else this.draw();
  }

  finish(move) {
    this.entry = new MoveEntry([]);
    this.draw();
    this.onMove(move);
  }

  cancel() {
    if (!this.entry.picks.length) return;
    this.entry.cancel();
    this.draw();
  }

  pressKey(event) {
    const target = event.target.closest(".target");
    if (!target || isModified(event)) return;
    if (["Enter", " "].includes(event.key)) this.touch(target);
    else if (ARROWS[event.key]) this.moveFocus(target, ARROWS[event.key]);
    else return;
    event.preventDefault();
  }

  // To the nearest target on that side, preferring one that is straight ahead.
  moveFocus(from, [down, right]) {
    const origin = from.querySelector(".reach").getBoundingClientRect();
    const ways = this.targets().map((target) => {
      const { x, y } = target.querySelector(".reach").getBoundingClientRect();
      const [across, along] = [x - origin.x, y - origin.y];
      return { target, ahead: across * right + along * down, aside: Math.abs(across * down + along * right) };
    });
    const distance = ({ ahead, aside }) => ahead + 3 * aside;
    const [nearest] = ways.filter(({ ahead }) => ahead > 2).sort((one, other) => distance(one) - distance(other));
    if (!nearest) return;
    from.tabIndex = -1;
    nearest.target.tabIndex = 0;
    nearest.target.focus();
  }
}

// What playing and analysing have in common besides the board.

const BUSY_MS = 2000;

const movesIn = (fields) => (fields.moves ? fields.moves.split(",") : []);
const boardQuery = `?${new URLSearchParams({ game: run.game, size: run.size })}`;

// While the engines are busy with other readers, this waits its turn.
async function askBoard(question, body, signal) {
  while (true) {
    try {
      return await ask(`/board/${question}`, { body: { game: run.game, size: run.size, ...body }, signal });
    } catch (error) {
      if (error.status !== 429) throw error;
      await sleep(BUSY_MS);
    }
  }
}

function showState(headline, mover) {
  byId("state").replaceChildren(...(mover ? [html("i", { class: `stone ${mover}` })] : []), headline);
}

byId("to-rules").onclick = () => byId("rules").scrollIntoView();
byId("board-choice").onchange = ({ target }) => location.assign(location.pathname + target.value);
// Back may bring this page out of the browser's cache, with the menu on the game that the reader left for.
addEventListener("pageshow", () => (byId("board-choice").value = boardQuery));
