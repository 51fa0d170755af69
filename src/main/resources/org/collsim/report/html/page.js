
// Shows one section at a time, and all of them on paper.

const PRINTED_CHART_PIXELS = 640;
const sections = [...document.querySelectorAll("section")];
const pageTitle = document.title;
const prepared = new Set();
const charts = new Map();
let followedHash;

function chartOf(section) {
  return charts.get(section) ?? charts.set(section, timesChart(section)).get(section);
}

/** Charts need their final width, so a section is prepared when it is first shown. */
function prepare(section) {
  if (prepared.has(section)) {
    return;
  }
  prepared.add(section);
  if (section.querySelector(".times")) {
    chartOf(section)();
  }
  section.querySelectorAll(".drawing").forEach(enliven);
  const alarm = document.querySelector(".standing .place a");
  for (const source of section.querySelectorAll(".source")) {
    const line = source.querySelector(alarm?.hash ?? "tr.error") ?? source.querySelector("tr.error") ?? source.querySelector("tr.warning");
    source.parentNode.scrollTop = line ? line.offsetTop - 120 : 0;
  }
}

/** The address names a section, or a line, a cell or a card within one. */
function show() {
  const target = document.getElementById(location.hash.slice(1));
  const shown = target?.closest("section") ?? sections[0];
  sections.forEach((section) => section.classList.toggle("shown", section === shown));
  document.querySelectorAll("nav a").forEach((link) => (link.ariaCurrent = link.hash === `#${shown.id}` ? "page" : null));
  document.title = `${shown.id}: ${pageTitle}`;
  prepare(shown);
  return target;
}

/** Sections come and go, so the browser cannot keep the reader's place; each entry of the history holds it instead. */
function rememberPlace() {
  if (location.hash !== followedHash) {
    return;
  }
  const shown = document.querySelector("section.shown");
  const boxes = [...shown.querySelectorAll(".scroll")].map((box) => box.scrollTop);
  history.replaceState({ top: scrollY, boxes, sweep: shown.querySelector(".sweep")?.value }, "");
}

function restorePlace({ top, boxes, sweep }) {
  const shown = document.querySelector("section.shown");
  shown.querySelectorAll(".scroll").forEach((box, index) => (box.scrollTop = boxes[index]));
  if (sweep) {
    shown.querySelector(".sweep").value = sweep;
    chartOf(shown)();
  }
  scrollTo(0, top);
}

function follow() {
  followedHash = location.hash;
  const target = show();
  showDetails(null);
  if (history.state) {
    restorePlace(history.state);
  } else if (target) {
    target.scrollIntoView({ block: target.matches("section, .card, .group") ? "start" : target === document.activeElement ? "nearest" : "center" });
    target.tabIndex = target.matches(".bar") ? 0 : -1;
    target.focus({ preventScroll: true });
  }
}

history.scrollRestoration = "manual";
for (const event of ["click", "change", "scrollend", "pagehide"]) {
  addEventListener(event, rememberPlace, { capture: true });
}
addEventListener("hashchange", follow);
addEventListener("beforeprint", () => {
  document.title = pageTitle;
  document.querySelectorAll("details").forEach((details) => (details.open = true));
  sections.filter((section) => section.querySelector(".times")).forEach((section) => chartOf(section)(PRINTED_CHART_PIXELS));
});
addEventListener("afterprint", () => {
  show();
  charts.forEach((redraw) => redraw());
});
follow();
