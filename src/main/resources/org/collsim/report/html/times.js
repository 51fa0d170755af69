
// The charts of time against size.

const SWEEPS = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
const CHART_HEIGHT_PIXELS = 380;
const SYMBOLS = ["circle", "rect", "triangle", "diamond"];
const INK = "#1c2430";
const MUTED = "#5a6574";
const SIDE_COLOURS = [INK, "#1f5fa8"];

/** Text never becomes markup: this is the only way in which the script adds any to the page. */
function element(className, text) {
  return Object.assign(document.createElement("div"), { className, textContent: text });
}

/** The style sheet has the colours. */
function colourOf(curve) {
  const probe = document.body.appendChild(element(curve.colour, ""));
  const colour = getComputedStyle(probe).getPropertyValue("--fill").trim();
  probe.remove();
  return colour;
}

function formatBytes(bytes) {
  let power = 0;
  while (bytes > 0 && power < 6 && bytes % 1024 ** (power + 1) === 0) {
    power++;
  }
  return `${bytes / 1024 ** power} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power]}`;
}

function formatMicros(micros) {
  const [scale, unit] = micros >= 1e6 ? [1e6, "s"] : micros >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return `${Number((micros / scale).toPrecision(3))} ${unit}`;
}

/** Sizes lie on a scale of doublings, on which 0 bytes share the place of 1. */
function doublings(bytes) {
  return Math.log2(Math.max(1, bytes));
}

function basisWord(predicted) {
  return predicted ? "predicted" : "measured";
}

/** A scale that holds all the given places, with as many labels as fit. */
function sizeAxis(name, places, width) {
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const stride = 2 * Math.max(1, Math.ceil((25 * (most - least)) / (width - 80)));
  const label = (power) => (power % stride === 0 ? formatBytes(2 ** power) : "");
  return {
    min: Math.floor(least),
    max: Math.ceil(most),
    interval: 1,
    splitLine: { show: false },
    name,
    nameLocation: "middle",
    nameGap: 24,
    nameTextStyle: { color: MUTED },
    axisLine: { onZero: false },
    axisTick: { show: false },
    axisLabel: { color: MUTED, fontSize: 11, formatter: label },
  };
}

function curveSeries(curve, index) {
  const alone = curve.points.length === 1;
  return {
    type: "line",
    name: curve.name,
    color: colourOf(curve),
    symbol: curve.predicted ? "emptyCircle" : SYMBOLS[index % SYMBOLS.length],
    symbolSize: alone ? 11 : 6,
    showSymbol: alone || !curve.predicted,
    lineStyle: { width: 1.6, type: curve.predicted ? "dashed" : "solid" },
    data: curve.points.map(({ bytes, micros }) => ({
      value: [doublings(bytes), micros],
      bytes,
      words: `${curve.name}, ${basisWord(curve.predicted)}`,
    })),
  };
}

/** Rings around the selected algorithm's points, so that its own colour still shows. */
function selectedSeries(picks, side, predicted) {
  const verdicts = picks.verdicts.filter((verdict) => verdict.predicted === predicted);
  const color = SIDE_COLOURS[side];
  return {
    type: "line",
    name: picks.name,
    z: 5,
    color,
    symbol: predicted ? "diamond" : "circle",
    symbolSize: (verdicts.length === 1 ? 19 : 11) + 4 * side,
    showAllSymbol: true,
    itemStyle: { color: "rgba(0, 0, 0, 0)", borderColor: color, borderWidth: 1.4 },
    lineStyle: { color, width: 2.2, type: predicted ? "dashed" : "solid" },
    data: verdicts.map((verdict) => ({
      value: [doublings(verdict.bytes), verdict.micros || null],
      bytes: verdict.bytes,
      selected: true,
      words: `${picks.name}: ${verdict.selected}, ${basisWord(predicted)}`,
    })),
  };
}

function describeSize(items) {
  const timed = items.filter((item) => item.value[1]).sort((a, b) => a.value[1] - b.value[1]);
  const box = element("tip", "");
  box.append(
    element("what", formatBytes(items[0].data.bytes)),
    ...timed.map(({ value, data }) => element(data.selected ? "" : "muted", `${formatMicros(value[1])} – ${data.words}`)),
  );
  return box;
}

function timesOption(sweep, shows, width) {
  const series = [
    ...sweep.curves.filter((curve) => shows(curve.predicted)).map(curveSeries),
    ...sweep.picks.flatMap((picks, side) => [false, true].filter(shows).map((predicted) => selectedSeries(picks, side, predicted))),
  ].filter((each) => each.data.length > 0);
  const names = [...new Set(series.map((each) => each.name))];
  const legendRows = Math.ceil(names.reduce((pixels, name) => pixels + 5.6 * name.length + 40, 0) / (width - 40));
  return {
    grid: { left: 60, right: 22, top: 28, bottom: 50 + 20 * legendRows },
    legend: { bottom: 0, itemGap: 8, itemWidth: 20, itemHeight: 9, textStyle: { color: INK, fontSize: 11 } },
    tooltip: { trigger: "axis", confine: true, formatter: describeSize },
    xAxis: sizeAxis(sweep.axis, sweep.curves.flatMap((curve) => curve.points.map(({ bytes }) => doublings(bytes))), width),
    yAxis: {
      type: "log",
      name: sweep.metric,
      nameTextStyle: { color: MUTED, align: "left", padding: [0, 0, 0, -50] },
      axisLine: { show: false },
      axisTick: { show: false },
      axisLabel: { color: MUTED, formatter: formatMicros },
    },
    series,
  };
}

/** A barrier has no size, so each algorithm has one time. */
function barsOption(sweep, shows) {
  const curves = sweep.curves.filter((curve) => shows(curve.predicted));
  const label = (curve) => {
    const isPicked = (verdict) => verdict.predicted === curve.predicted && verdict.selected === curve.name;
    const selected = sweep.picks.filter((picks) => picks.verdicts.some(isPicked)).map((picks) => `\n${picks.name}`);
    return `${formatMicros(curve.points[0].micros)} ${basisWord(curve.predicted)}${selected.join("")}`;
  };
  const bar = (curve) => ({
    value: curve.points[0].micros,
    label: { show: true, position: "right", color: INK, formatter: label(curve) },
    itemStyle: { color: curve.predicted ? "#fff" : colourOf(curve), borderColor: colourOf(curve), borderWidth: 2, borderType: curve.predicted ? "dashed" : "solid" },
  });
  return {
    grid: { left: 4, right: 130, top: 8, bottom: 28, containLabel: true },
    xAxis: { name: sweep.metric, nameLocation: "middle", nameGap: 26, axisLabel: { hideOverlap: true, formatter: formatMicros } },
    yAxis: { type: "category", inverse: true, data: curves.map((curve) => curve.name), axisTick: { show: false } },
    series: { type: "bar", barMaxWidth: 24, data: curves.map(bar) },
  };
}

/** The sweep on which the selection loses most is the one to look at first. */
function worstSweep(sweeps) {
  const loss = ({ picks: [{ verdicts }] }) => {
    const measured = verdicts.filter((verdict) => !verdict.predicted);
    return (measured.length > 0 ? measured : verdicts).reduce((sum, verdict) => sum + Math.log(verdict.slowDown || 1), 0);
  };
  return sweeps.reduce((worst, sweep, index) => (loss(sweep) > loss(sweeps[worst]) ? index : worst), 0);
}

/** Returns a function that draws the chart, at a given width or else at its box's. */
function timesChart(section) {
  const sweeps = SWEEPS[section.id];
  const [choice, node] = [section.querySelector(".sweep"), section.querySelector(".times")];
  const box = (predicted) => section.querySelector(`input.${basisWord(predicted)}`);
  const shows = (predicted) => box(predicted).checked;
  const chart = echarts.init(node, null, { renderer: "svg", width: 1, height: CHART_HEIGHT_PIXELS });
  const redraw = (width = node.clientWidth) => {
    const sweep = sweeps[choice.selectedIndex];
    if (width > 0) {
      chart.resize({ width, height: CHART_HEIGHT_PIXELS });
      chart.setOption({ animation: false, ...(sweep.axis ? timesOption(sweep, shows, width) : barsOption(sweep, shows)) }, true);
    }
  };

  choice.selectedIndex = worstSweep(sweeps);
  for (const predicted of [false, true]) {
    box(predicted).parentNode.hidden = !sweeps.some((sweep) => sweep.curves.some((curve) => curve.predicted === predicted));
  }
  section.querySelector(".controls").addEventListener("change", () => redraw());
  section.addEventListener("focusin", ({ target }) => {
    const label = target.closest(".heat .strip")?.querySelector(".label").textContent;
    if (label !== choice.value && [...choice.options].some((option) => option.value === label)) {
      choice.value = label;
      redraw();
    }
  });
  new ResizeObserver(() => matchMedia("screen").matches && redraw()).observe(node);
  return redraw;
}
