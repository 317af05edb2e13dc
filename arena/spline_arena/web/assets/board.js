// A board on which a person moves: the legal cells, the guidance above them, and the keys.

// `value` is the {tone, sign} of the best move that begins with this pick.
function drawTarget({ action, colour, cell }, view, label, value) {
  const target = svg("g", { class: `target ${action} ${value?.tone ?? ""}`, "data-target": run.cells[cell].name });
  const shapes = action === "place" ? seatIn(view) : svg("g");
  const radius = action !== "place" || (value && view.flat) ? 17 : value ? 14 : view.flat ? 9 : 11;
  shapes.append(svg("circle", { class: "reach", r: BALL / 2 + (view.flat ? 2 : 0) }), svg("circle", { class: "spot", r: radius }));
  if (value) shapes.append(svg("text", { class: classes({ wordy: value.sign.length > 1 }) }, value.sign));
  target.append(svg("title", {}, label), shapes);
  if (action === "place") target.append(svg("g", { class: `ghost ${colour}` }, ...sphere()));
  return view.flat ? filled(target, { role: "button", tabindex: -1, "aria-label": label }, []) : target;
}

// The name of the cell to which a ball, a mark or a target belongs.
function cellOf(node) {
  const { target, cell } = node?.closest("[data-target], [data-cell]")?.dataset ?? {};
  return target ?? cell;
}

class Board {
  // Seen square on, the board is largest, as a phone needs it to be.
  pyramid = new Pyramid(byId("pyramid"), { playable: true, yaw: matchMedia("(max-width: 40rem)").matches ? 0 : FIRST_YAW });

  // `onMove` hears of each move that the person completes, and `onDraw`, if it is set, of each change.
  constructor(onMove) {
    this.onMove = onMove;
    byId("turn").onclick = () => this.pyramid.turn(Math.PI / 2);
    byId("levels").onclick = ({ target }) => this.touch(cellOf(target));
    byId("levels").onkeydown = (event) => this.pressKey(event);
    byId("levels").tabIndex = -1;
    this.pyramid.onTap = (press) => this.tap(press);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.cancel());
    this.show(finalScene(), {});
  }

  // With no `legal` moves the board is only to look at. A `note` stands in place of the prompt until the first pick.
  show(scene, { legal = [], mover, animated = false, note = "" }) {
    Object.assign(this, { scene, note, input: new MoveInput(legal, mover), valueOfBest: () => undefined, error: undefined });
    this.draw(animated);
  }

  say(note) {
    this.note = note;
    this.showChoices();
  }

  suggest(hint) {
    this.input.suggest(hint);
    this.draw();
  }

  // Shows the error that was `played` here, and leads through the `better` move as through a hint.
  compare(error) {
    this.error = error;
    this.note = `Played: ${error.played.move}, ${ERROR_NAMES[error.kind]}.${error.better ? ` Better: ${error.better.move}.` : ""}`;
    this.suggest(error.better && { ...error.better, label: "Better" });
  }

  // `valueOfBest(moves)` gives the {tone, sign, words} of the best of some moves.
  annotate(valueOfBest) {
    this.valueOfBest = valueOfBest;
    this.draw();
  }

  draw(animated = false) {
    // The focus stays among the cells only for someone who uses the keyboard, as it takes the arrow keys with it.
    const byKeyboard = document.activeElement.matches(":is(#levels, #choices, #levels *, #choices *):focus-visible");
    const focusedCell = cellOf(document.activeElement) ?? this.lastCell;
    const scene = { ...this.input.preview(this.scene), moreMarks: (view) => this.marks(view) };
    this.pyramid.show(scene, animated);
    showLevels(byId("levels"), scene);
    showCounts(byId("counts"), scene);
    this.showChoices();
    const targets = this.targets();
    for (const picture of byId("levels").querySelectorAll("svg:has(.target)")) picture.removeAttribute("aria-hidden");
    const stop = targets.find((target) => cellOf(target) === focusedCell) ?? targets[0];
    stop?.setAttribute("tabindex", 0);
    if (byKeyboard) (stop ?? byId("choices").firstChild ?? byId("levels")).focus({ preventScroll: true });
    this.onDraw?.();
  }

  get isInMidTurn() {
    return this.input.picks.length > 0;
  }

  targets() {
    return [...byId("levels").querySelectorAll(".target")];
  }

  marks(view) {
    const { holding, offered, advice, picks } = this.input;
    const held = holding ? [{ cell: holding.cell, node: filled(ring("held"), { "data-cell": run.cells[holding.cell].name }, []) }] : [];
    const targets = offered.map((pick) => {
      const value = this.valueOfBest(pick.moves);
      const label = `${run.cells[pick.cell].name}: ${this.input.describe(pick)}${value ? ` (${value.words})` : ""}`;
      return { cell: pick.cell, node: drawTarget(pick, view, label, value) };
    });
    const advised = advice ? partMarks(advice, "better", view, picks.length) : [];
    const played = this.error && !picks.length ? partMarks(this.error.played, this.error.kind, view) : [];
    return [...held, ...targets, ...played.filter(({ cell }) => !advised.some((mark) => mark.cell === cell)), ...advised];
  }

  showChoices() {
    const { input } = this;
    const button = (onclick, attributes, ...label) => Object.assign(html("button", { class: "worded", ...attributes }, ...label), { onclick });
    const kinds = input.kindsToChoose.map((kind, _, all) => {
      const [action, colour] = kind.split(" ");
      const words = capitalised(input.describe({ action, colour }));
      const choose = () => {
        input.chosenKind = kind;
        this.draw();
      };
      const label = all.every((other) => other.startsWith(action)) ? capitalised(colour) : words;
      return button(choose, { "aria-pressed": kind === input.kind, "aria-label": words }, html("i", { class: `stone ${colour}` }), label);
    });
    const alone = input.picks.length && input.complete.length === 1;
    const endings = input.complete.map((move) => button(() => this.finish(move), {}, alone ? "Done" : move));
    const cancel = input.picks.length ? [button(() => this.cancel(), { title: "Start this move again (Esc)" }, "Cancel")] : [];
    byId("choices").replaceChildren(...kinds, ...endings, ...cancel);
    byId("prompt").textContent = (!input.picks.length && this.note) || (input.legal.length ? input.prompt : "");
  }

  // What is drawn at the point comes first. The unseen margin of a target counts only where that offers nothing.
  tap({ clientX, clientY }) {
    const stack = document.elementsFromPoint(clientX, clientY);
    if (!this.touch(cellOf(stack.find((node) => !node.matches(".reach"))))) this.touch(cellOf(stack[0]));
  }

  // Returns whether touching this cell means anything.
  touch(name) {
    const { offered, holding } = this.input;
    const pick = [...offered, holding].find((one) => one && run.cells[one.cell].name === name);
    if (!pick) return false;
    this.lastCell = name;
    const move = pick === holding ? this.input.cancel() : this.input.add(pick);
    if (move) this.finish(move);
    else this.draw();
    return true;
  }

  finish(move) {
    this.show(this.scene, {});
    this.onMove(move);
  }

  cancel() {
    if (!this.isInMidTurn) return;
    this.input.cancel();
    this.draw();
  }

  pressKey(event) {
    const target = event.target.closest(".target");
    if (!target || isModified(event)) return;
    if (["Enter", " "].includes(event.key)) this.touch(cellOf(target));
    else if (ARROWS[event.key]) this.moveFocus(target, ARROWS[event.key]);
    else return;
    event.preventDefault();
  }

  moveFocus(from, [down, right]) {
    const target = down ? this.targetInLine(from, down) : this.targetBeside(from, right);
    if (!target) return;
    from.tabIndex = -1;
    target.tabIndex = 0;
    target.focus();
  }

  // Left and right run along a rank of all the levels and on into the next rank, so no target is out of reach.
  targetBeside(from, right) {
    const cells = run.cells.toSorted((one, other) => one.rank - other.rank);
    const inOrder = cells.flatMap(({ name }) => this.targets().filter((target) => cellOf(target) === name));
    return inOrder[inOrder.indexOf(from) + right];
  }

  // The nearest target above or below, preferring one that is straight ahead.
  targetInLine(from, down) {
    const origin = from.querySelector(".reach").getBoundingClientRect();
    const ways = this.targets().map((target) => {
      const { x, y } = target.querySelector(".reach").getBoundingClientRect();
      return { target, ahead: (y - origin.y) * down, aside: Math.abs(x - origin.x) };
    });
    const distance = ({ ahead, aside }) => ahead + 3 * aside;
    return ways.filter(({ ahead }) => ahead > 2).sort((one, other) => distance(one) - distance(other))[0]?.target;
  }
}
