
// Shows one section at a time, and all of them on paper.

const PRINTED_CHART_PIXELS = 640;
const sections = [...document.querySelectorAll("section")];
const pageTitle = document.title;
const prepared = new Set();
const charts = new Map();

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

function follow() {
  const target = show();
  showDetails(null);
  if (target) {
    target.scrollIntoView({ block: target.matches("section, .card") ? "start" : "center" });
    target.tabIndex = target.matches(".bar") ? 0 : -1;
    target.focus({ preventScroll: true });
  }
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
