// What the projector and the reveal share: the board on which games play out, and standings that fit the screen.

const PLY_MS = 700;
const LONGEST_GAME_MS = 40_000;
const TURN_PAGE_MS = 8000;
const BRACKET_SCALES = [1.3, 1.15, 1, 0.9, 0.8, 0.7, 0.6];

const pyramid = new Pyramid(byId("pyramid"));

// The winner is named only at the last ply. Mistakes are never marked, as they would give the result away.
function showPly(game, ply, animated = false) {
  const over = ply === game.steps.length;
  const scene = sceneAt(game, ply);
  showPlayers(over ? game : { ...game, winner: null });
  pyramid.show(scene, animated);
  showCounts(byId("counts"), scene);
  byId("commentary").textContent = over ? describeResult(game) : `Ply ${ply}`;
}

async function playOut(game, signal) {
  for (let ply = game.opening; ply <= game.steps.length && !signal?.aborted; ply++) {
    showPly(game, ply, ply > game.opening);
    await sleep(Math.min(PLY_MS, LONGEST_GAME_MS / game.steps.length));
  }
}

// A bracket is drawn as large as the screen allows.
function fitBracket() {
  const box = document.querySelector(".scrolls:has(.bracket)");
  if (!box) return;
  for (const scale of BRACKET_SCALES) {
    byId("content").style.setProperty("--scale", scale);
    if (box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1) break;
  }
  markOverflows();
}

// Standings that are taller than the screen turn their own pages, unless someone is at them.
function turnPage() {
  const box = document.querySelector("#standings .scrolls");
  if (!box || box.matches(":hover, :focus")) return;
  const atEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
  box.scrollTo({ top: atEnd ? 0 : box.scrollTop + box.clientHeight * 0.8 });
}

pyramid.show(finalScene());
// A button that kept the focus after a click would take Space for itself.
addEventListener("click", ({ detail }) => detail && document.activeElement.closest("button")?.blur());
byId("full-screen").onclick = () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
};
addEventListener("resize", fitBracket);
enlivenTables();
fitBracket();
