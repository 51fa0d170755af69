
const drawnSections = new Set();

/** Charts need their final width, so a section is drawn when it is first shown. */
function draw(section) {
  drawnSections.add(section);
  section.querySelectorAll(".thumbnail").forEach((node) => drawThumbnail(node, DATA.collectives[node.dataset.collective].map));
  const own = DATA.collectives[section.dataset.name];
  section.querySelectorAll(".map").forEach((node) => drawMap(node, own[node.dataset.map], node.dataset.map === "map"));
  if (section.querySelector(".times")) {
    drawTimes(section, own.sweeps, own.map.axis);
  }
  const finding = section.querySelector(".source tr.error, .source tr.warning");
  if (finding) {
    finding.closest(".scroll").scrollTop = finding.offsetTop - 120;
  }
}

/** The address names a section, or a line of the source within one. */
function show() {
  const sections = [...document.querySelectorAll("section")];
  const name = location.hash.slice(1);
  const line = document.getElementById(name);
  const shown = line?.closest("section") ?? sections.find((section) => section.dataset.name === name) ?? sections[0];
  sections.forEach((section) => (section.hidden = section !== shown));
  document.querySelectorAll("nav a").forEach((link) => {
    link.ariaCurrent = link.hash === `#${shown.dataset.name}` ? "page" : null;
  });
  if (!drawnSections.has(shown)) {
    draw(shown);
  }
  if (line) {
    line.scrollIntoView({ block: "center" });
  } else {
    scrollTo(0, 0);
  }
}

addEventListener("hashchange", show);
show();
