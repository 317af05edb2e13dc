// What playing and analysing have in common: keeping the board, the address and the messages in agreement.
//
// A state is {moves, ply, opponent, as, review, source}, and the address holds all of it. `review` is the game under
// review, and `source` its path if it is a stored one. A new state is shown and recorded only once the server has
// described it. If that fails, the page stays as it was.

const BUSY_MS = 2000;
// As a `review`, this stands for the moves on the board, until the reader tries others.
const SAME_LINE = "game";

const boardQuery = `?${new URLSearchParams({ game: run.game, size: run.size })}`;

// While the engines are busy with other readers, this waits its turn.
async function askBoard(question, body, signal) {
  const patience = question === "position" ? QUICK_REQUEST_MS : undefined;
  while (true) {
    try {
      return await ask(`board/${question}`, { body: { game: run.game, size: run.size, ...body }, signal, patience });
    } catch (error) {
      if (error.status !== 429) throw error;
      await sleep(BUSY_MS);
    }
  }
}

// With no ply, an address means the last one or, in a review, the turning point.
function addressOfState({ moves = [], ply, opponent, as, review, source }) {
  return addressOf({ opponent, as, review, source: review && source, moves: moves.join(","), ply: review || ply < moves.length ? ply : undefined });
}

// Among the moves, a + is part of a move and not a space.
function stateInAddress({ ply, as, ...others }) {
  const typed = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("moves") ?? "";
  const moves = typed.split(/[\s,]+/).filter(Boolean);
  return { ...others, moves, ply: /^\d+$/.test(ply) ? Math.min(Number(ply), moves.length) : moves.length, as: as?.toLowerCase() };
}

function showHeadline(words, side) {
  byId("state").replaceChildren(...(side ? [html("i", { class: `stone ${side}` })] : []), html("span", {}, words));
}

// A page has `draw(animated)`, which shows `state` and its `line`, and `proceed(signal)`, which asks what it then needs.
class BoardPage {
  address = new Address((fields) => this.follow(stateInAddress(fields)));
  board = new Board((move) => this.play(move));
  lines = new Map();

  start() {
    byId("to-rules").onclick = () => byId("rules").scrollIntoView();
    byId("board-choice").onchange = ({ target }) =>
      location.assign(location.pathname + target.value + addressOfState({ ...this.state, moves: [], review: null }));
    addEventListener("pagehide", () => this.visit.abort());
    addEventListener("pageshow", ({ persisted }) => {
      // Back may bring this page out of the browser's cache, with the menu on the game that the reader left for.
      byId("board-choice").value = boardQuery;
      if (persisted) this.address.follow();
    });
    this.address.follow();
  }

  // The browser has changed the address, so what is on show no longer stands.
  follow(wanted) {
    showTrouble(null);
    this.before = this.state;
    this.state = undefined;
    return this.go(wanted);
  }

  // Changes some fields of the state. With `newEntry`, the browser's Back button undoes the change.
  change(fields, { newEntry = false } = {}) {
    if (!this.state) return;
    showTrouble(null);
    this.go({ ...this.wanted, ply: fields.moves?.length ?? this.wanted.ply, ...fields }, { newEntry });
  }

  // `wanted` is the state asked for last. Each change starts from it, so that quick taps all count.
  async go(wanted, { newEntry = false } = {}) {
    this.visit?.abort();
    const { signal } = (this.visit = new AbortController());
    this.wanted = wanted;
    byId("retry").hidden = true;
    try {
      const line = await this.lineOf(wanted, signal);
      if (signal.aborted) return;
      if (newEntry) return this.address.jump(addressOfState(wanted));
      this.accept(wanted, line);
      await this.proceed(signal);
    } catch (error) {
      if (!signal.aborted) this.fail(error, () => this.go(wanted, { newEntry }));
    }
  }

  async lineOf({ moves, ply }, signal) {
    const key = JSON.stringify([moves, ply]);
    if (!this.lines.has(key)) this.lines.set(key, await askBoard("position", { moves, ply }, signal));
    return this.lines.get(key);
  }

  accept(wanted, line) {
    const moves = line.steps.map(({ move }) => move);
    const ply = Math.min(wanted.ply, moves.length);
    const animated = ply === (this.state ?? this.before)?.ply + 1;
    this.state = this.wanted = { ...wanted, moves, ply };
    this.line = line;
    if (line.problem) showTrouble(line.problem);
    this.address.step(addressOfState(this.state));
    byId("to-play").href = this.linkTo("play", { ply: moves.length, review: null });
    byId("to-analyse").href = this.linkTo("analyse");
    showMoves(line, (to) => this.linkTo("analyse", { ply: to }));
    markCurrent(byId("moves"), byId("moves").children[ply - 1]);
    this.draw(animated);
  }

  fail(error, retry) {
    if (!(error instanceof ServerError)) throw error;
    this.wanted = this.state;
    if (this.state) this.draw(false);
    else this.drawNothing();
    showTrouble(error.message, error.report);
    byId("retry").hidden = false;
    byId("retry").onclick = () => {
      showTrouble(null);
      retry();
    };
  }

  drawNothing() {
    this.board.show(finalScene(), {});
    showHeadline("This position did not load.");
    for (const node of document.querySelectorAll("#last-move, #moves, #value, #values")) node.replaceChildren();
  }

  linkTo(page, fields) {
    return page + boardQuery + addressOfState({ ...this.state, ...fields });
  }
}
