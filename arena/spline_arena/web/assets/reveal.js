// Starts the reveal of a finished run. The address holds only the number of matches that have been shown.

const REVEAL_KEYS = { " ": 1, Enter: 1, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const BEFORE_THE_SCORE_MS = 900;

class Reveal {
  // While a deciding game plays out, this can stop it.
  playing = null;
  // Commands are carried out one after another, so that quick presses each count once.
  commands = Promise.resolve();

  constructor() {
    byId("next").onclick = () => this.move(1);
    byId("previous").onclick = () => this.move(-1);
    addEventListener("keydown", (event) => this.pressKey(event));
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  enqueue(command) {
    const done = this.commands.then(command);
    this.commands = done.catch(() => this.step && this.recordStep());
    // This promise has no handler, so a failure reaches the notice.
    return done.then();
  }

  recordStep() {
    history.replaceState(null, "", this.step.shown ? `#shown=${this.step.shown}` : location.pathname);
  }

  followAddress() {
    const [, shown = 0] = location.hash.match(/^#shown=(\d{1,9})$/) ?? [];
    return this.enqueue(() => this.show(Number(shown)));
  }

  pressKey(event) {
    const direction = REVEAL_KEYS[event.key];
    const pressesAControl = [" ", "Enter"].includes(event.key) && event.target.closest("a, button");
    if (!direction || pressesAControl || isModified(event)) return;
    event.preventDefault();
    if (!event.repeat) this.move(direction);
  }

  // Forward starts the next deciding game, or skips to its result. Back abandons that game, or hides the last result.
  move(direction) {
    return this.enqueue(() => {
      if (!this.step) return this.show(0);
      const { shown, next_game: nextGame } = this.step;
      if (direction < 0) return this.show(this.playing ? shown : Math.max(shown - 1, 0));
      if (this.playing) return this.show(shown + 1);
      return nextGame && this.start(nextGame);
    });
  }

  async start(id) {
    const game = await servedGames.game(id);
    if (!game) return startAfresh();
    const { signal } = (this.playing = new AbortController());
    byId("game-title").textContent = "Deciding game";
    byId("when").textContent = "Now";
    this.showControls();
    playOut(game, signal)
      .then(() => sleep(BEFORE_THE_SCORE_MS))
      .then(() => this.enqueue(() => signal.aborted || this.show(this.step.shown + 1)));
  }

  async show(shown) {
    const step = await askRun(`reveal/${shown}`);
    const game = await servedGames.game(step.last_game);
    this.playing?.abort();
    Object.assign(this, { step, playing: null });
    this.recordStep();
    showMarkup("content", step.html);
    fitBracket();
    this.showBoard(game);
    this.showControls();
    this.centreTie();
  }

  // A bracket that is taller than the screen shows the next match, and in the end the final.
  centreTie() {
    const box = document.querySelector("#standings .scrolls");
    const slot = box.querySelector(".slot:has(.upcoming)") ?? box.querySelector(".round:last-child .slot");
    box.scrollTop = slot ? slot.offsetTop - (box.clientHeight - slot.offsetHeight) / 2 : 0;
  }

  showBoard(game) {
    byId("game-title").textContent = game ? "Deciding game" : "";
    if (game) return showPly(game, game.steps.length);
    pyramid.show(finalScene());
    for (const id of ["white-player", "black-player", "counts", "commentary"]) byId(id).replaceChildren();
  }

  showControls() {
    byId("previous").disabled = !this.playing && !this.step.shown;
    byId("next").disabled = !this.step.next_game;
    byId("next").textContent = this.playing ? "Skip to the result" : "Next match";
  }
}

new Reveal();
setInterval(() => document.querySelector(".bracket") || turnPage(), TURN_PAGE_MS);
