// The tables and charts. Listeners are on the window, because the server replaces these sections as games arrive.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

function pairingOf(cell) {
  const { rows } = cell.closest("tbody");
  const nameIn = (row) => row.querySelector(".name").textContent;
  return { engine: nameIn(cell.parentNode), opponent: nameIn(rows[cell.cellIndex - 1]) };
}

// The nearest cell in that direction that has games.
function cellBeyond(cell, [down, right]) {
  const { rows } = cell.closest("tbody");
  let [row, column] = [cell.parentNode.sectionRowIndex, cell.cellIndex];
  do cell = rows[(row += down)]?.cells[(column += right)];
  while (cell && !(cell.title && cell.offsetParent));
  return cell;
}

// The crosstable is one stop for Tab. Left and right go through every cell in turn, so none is out of reach.
function moveInCrosstable(event) {
  const cell = event.target.closest("#crosstable td[title]");
  if (!cell || isModified(event)) return;
  const cells = [...cell.closest("tbody").querySelectorAll("td[title]")].filter((each) => each.offsetParent);
  const [down, right] = ARROWS[event.key] ?? [];
  if (["Enter", " "].includes(event.key)) cell.click();
  else if (down) focusCell(cellBeyond(cell, [down, 0]));
  else if (right) focusCell(cells[cells.indexOf(cell) + right]);
  else if (["Home", "End"].includes(event.key)) focusCell(cells.at(event.key === "Home" ? 0 : -1));
  else return;
  event.preventDefault();
}

function focusCell(cell, options) {
  if (!cell) return;
  cell.closest("tbody").querySelector("[tabindex]")?.removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus(options);
}

function readOutCell(cell) {
  if (!cell) return;
  const { engine, opponent } = pairingOf(cell);
  byId("pairing").replaceChildren(html("bdi", {}, engine), " against ", html("bdi", {}, opponent), `: ${cell.title}`);
}

let highlightedRank;

function highlightSeries(rank) {
  highlightedRank = rank;
  const chart = byId("history");
  if (!chart) return;
  chart.classList.toggle("highlighting", rank !== undefined);
  for (const series of chart.querySelectorAll("g[data-engine]")) {
    series.classList.toggle("highlighted", series.dataset.engine === rank);
  }
  byId("highlighted").textContent = chart.querySelector(".highlighted title")?.textContent ?? "";
}

function moveInHistory(event) {
  const [down] = ARROWS[event.key] ?? [];
  if (!down || !event.target.matches("#history .chart")) return;
  event.preventDefault();
  const rank = Number(highlightedRank ?? 0);
  highlightSeries(String(clamp(rank + down, 1, event.target.querySelectorAll("g[data-engine]").length)));
}

// A table that is wider than its card says so, and can be scrolled from the keyboard.
function markOverflow(box) {
  const wide = box.scrollWidth > box.clientWidth + 1;
  box.classList.toggle("more", box.scrollWidth - box.scrollLeft > box.clientWidth + 1);
  if (wide || box.scrollHeight > box.clientHeight + 1) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
  const hint = box.nextElementSibling?.matches(".scroll-hint") && box.nextElementSibling;
  if (wide && !hint) box.after(html("p", { class: "scroll-hint", "data-added": true }, "Scroll sideways for more →"));
  if (!wide && hint) hint.remove();
}

function markOverflows() {
  document.querySelectorAll(".scrolls").forEach(markOverflow);
}

// Puts back what the scripts had added to sections that have just been replaced.
function restoreTables() {
  markOverflows();
  highlightSeries(highlightedRank);
  const stop = document.querySelector("#crosstable td[title][tabindex]") ?? document.querySelector("#crosstable td[title]");
  for (const cell of document.querySelectorAll("#crosstable td[tabindex]")) if (cell !== stop) cell.removeAttribute("tabindex");
  stop?.setAttribute("tabindex", 0);
}

function enlivenTables() {
  addEventListener("keydown", moveInCrosstable);
  addEventListener("keydown", moveInHistory);
  addEventListener("click", ({ target }) => focusCell(target.closest("#crosstable td[title]"), { preventScroll: true }));
  for (const kind of ["pointerover", "focusin"]) {
    addEventListener(kind, ({ target }) => {
      readOutCell(target.closest?.("#crosstable td[title]"));
      highlightSeries(target.closest?.("#history [data-engine]")?.dataset.engine);
    });
  }
  addEventListener("scroll", ({ target }) => target.matches?.(".scrolls") && markOverflow(target), { capture: true });
  addEventListener("resize", markOverflows);
  markOverflows();
}
