// The part of the address after # holds all that the reader has chosen, so Back, Forward and a reload need nothing else.

function addressOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

class Address {
  focusedAtLeaving = new Map();

  // `show(fields, isNew)` draws what an address says. An entry that is not new keeps the browser's scroll position.
  constructor(show) {
    this.show = show;
    addEventListener("popstate", () => this.follow());
  }

  get fields() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  async follow() {
    const isNew = !history.state?.entry;
    if (isNew) history.replaceState({ entry: Math.random() }, "");
    this.arrive();
    await this.show(this.fields, isNew);
    if (isNew) return;
    document.activeElement.blur();
    this.focusedAtLeaving.get(this.entry)?.focus({ preventScroll: true });
  }

  // Adds an entry to the history, unless the reader is there already.
  jump(hash, { reveal = true } = {}) {
    if (hash !== location.hash) history.pushState({ entry: Math.random() }, "", hash);
    this.arrive();
    return this.show(this.fields, reveal);
  }

  // Each entry keeps its own focus, however it is left, or a key would act on a part of the page that is out of sight.
  arrive() {
    clearTimeout(this.retry);
    this.focusedAtLeaving.set(this.entry, document.activeElement);
    this.entry = history.state?.entry;
  }

  // Records a step that is already on show.
  step(hash) {
    clearTimeout(this.retry);
    try {
      history.replaceState(history.state, "", hash);
    } catch {
      // Browsers refuse for a while when a key is held down.
      this.retry = setTimeout(() => this.step(hash), 1000);
    }
  }
}
