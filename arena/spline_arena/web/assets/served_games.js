// The games of a served run, with the same methods as the report has for those in its page.

// An answer makes the notice of an earlier failure untrue.
async function askRun(path) {
  const answer = await ask(`${run.home}${run.path}/${path}`, { patience: QUICK_REQUEST_MS });
  showTrouble(null);
  return answer;
}

const servedGames = {
  voided: new Set(),

  // A game of a run that has taken this one's name does not count.
  async game(id) {
    if (!Number.isSafeInteger(id) || id < 1) return undefined;
    const { game, identity, voided } = await askRun(`games/${id}`);
    if (voided) this.voided.add(id);
    return identity === run.identity ? game : undefined;
  },

  page(filter, where) {
    const fields = Object.entries({ ...filter, ...where }).filter(([, value]) => value || value === 0);
    const usable = fields.filter(([, value]) => typeof value === "string" || (Number.isSafeInteger(value) && value >= 0));
    return askRun(`games?${new URLSearchParams(usable)}`);
  },

  whyMissing(id) {
    if (this.voided.has(Number(id))) return `Game ${id} has been voided.`;
    return `There is no game ${id} in this run${run.finished ? "" : " yet"}.`;
  },
};
