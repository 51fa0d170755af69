
const SELECTED = "selected";
const SYMBOLS = ["emptyCircle", "circle", "rect", "triangle", "diamond"];

function curveSeries(curve) {
  const alone = curve.points.length === 1;
  return {
    type: "line",
    name: curve.name,
    color: COLOURS[curve.id],
    symbol: curve.predicted ? "emptyCircle" : SYMBOLS[curve.id % SYMBOLS.length],
    symbolSize: alone ? 11 : 6,
    showSymbol: alone || !curve.predicted,
    lineStyle: { width: 1.6, type: curve.predicted ? "dashed" : "solid" },
    data: curve.points.map(([bytes, micros]) => ({
      value: [doublings(bytes), micros],
      bytes,
      words: `${curve.name}, ${basisWord(curve.predicted)}`,
    })),
  };
}

/** Rings around the selected algorithm's points, so that its own colour still shows. */
function selectedSeries(verdicts, predicted) {
  return {
    type: "line",
    name: SELECTED,
    z: 5,
    color: INK,
    symbol: predicted ? "diamond" : "circle",
    symbolSize: verdicts.length === 1 ? 19 : 11,
    showAllSymbol: true,
    itemStyle: { color: "rgba(0, 0, 0, 0)", borderColor: INK, borderWidth: 1.4 },
    lineStyle: { color: INK, width: 2.2, type: predicted ? "dashed" : "solid" },
    data: verdicts.map((verdict) => ({
      value: [doublings(verdict.bytes), verdict.micros || null],
      bytes: verdict.bytes,
      words: `${SELECTED}: ${verdict.selected}, ${basisWord(predicted)}`,
    })),
  };
}

function describeSize(items) {
  const timed = items.filter((item) => item.value[1]).sort((a, b) => a.value[1] - b.value[1]);
  return tip([
    ["b", formatBytes(items[0].data.bytes)],
    ...timed.map((item) => [item.seriesName === SELECTED ? "" : "muted", `${formatMicros(item.value[1])} – ${item.data.words}`]),
  ]);
}

function timesOption(sweep, axis, shows, width) {
  const series = sweep.curves.filter((curve) => shows(curve.predicted)).map(curveSeries);
  for (const predicted of [false, true].filter(shows)) {
    const verdicts = sweep.verdicts.filter((verdict) => verdict.predicted === predicted);
    if (verdicts.length > 0) {
      series.push(selectedSeries(verdicts, predicted));
    }
  }
  const names = [...new Set(series.map((each) => each.name))];
  const legendRows = Math.ceil(names.reduce((pixels, name) => pixels + 5.6 * name.length + 40, 0) / (width - 40));
  return {
    animation: false,
    grid: { left: 60, right: 22, top: 28, bottom: 50 + 20 * legendRows },
    legend: { bottom: 0, itemGap: 8, itemWidth: 20, itemHeight: 9, textStyle: { color: INK, fontSize: 11 } },
    tooltip: { trigger: "axis", confine: true, formatter: describeSize },
    xAxis: sizeAxis(axis, sweep.curves.flatMap((curve) => curve.points.map(([bytes]) => doublings(bytes)))),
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
    const selected = sweep.verdicts.some((verdict) => verdict.predicted === curve.predicted && verdict.selected === curve.name);
    return `${formatMicros(curve.points[0][1])} ${basisWord(curve.predicted)}${selected ? `, ${SELECTED}` : ""}`;
  };
  const bar = (curve) => ({
    value: curve.points[0][1],
    label: { show: true, position: "right", color: INK, formatter: label(curve) },
    itemStyle: { color: curve.predicted ? "#fff" : COLOURS[curve.id], borderColor: COLOURS[curve.id], borderWidth: 2, borderType: curve.predicted ? "dashed" : "solid" },
  });
  return {
    animation: false,
    grid: { left: 4, right: 160, top: 8, bottom: 28, containLabel: true },
    xAxis: { name: sweep.metric, nameLocation: "middle", nameGap: 26, axisLabel: { hideOverlap: true, formatter: formatMicros } },
    yAxis: { type: "category", inverse: true, data: curves.map((curve) => curve.name), axisTick: { show: false } },
    series: { type: "bar", barMaxWidth: 24, data: curves.map(bar) },
  };
}

/** The sweep on which the selection loses most is the one to look at first. */
function worstSweep(sweeps) {
  const loss = (sweep) => {
    const measured = sweep.verdicts.filter((verdict) => !verdict.predicted);
    const verdicts = measured.length > 0 ? measured : sweep.verdicts;
    return verdicts.reduce((sum, verdict) => sum + Math.log(verdict.slowDown || 1), 0);
  };
  return sweeps.reduce((worst, sweep, index) => (loss(sweep) > loss(sweeps[worst]) ? index : worst), 0);
}

function drawTimes(section, sweeps, axis) {
  const [choice, basis] = [section.querySelector(".sweep"), section.querySelector(".basis")];
  const box = (predicted) => section.querySelector(`input.${basisWord(predicted)}`);
  const times = newChart(section.querySelector(".times"));
  const heat = newChart(section.querySelector(".heat"));
  const shows = (predicted) => box(predicted).checked;
  const showTimes = () => {
    const sweep = sweeps[choice.selectedIndex];
    times.setOption(axis ? timesOption(sweep, axis, shows, times.getWidth()) : barsOption(sweep, shows), true);
  };
  const showHeat = () => heat.setOption(heatOption(sweeps, axis, basis.value === basisWord(true)), true);

  choice.append(...sweeps.map((sweep) => element("option", "", sweep.label)));
  choice.selectedIndex = worstSweep(sweeps);
  for (const predicted of [false, true]) {
    const has = (items) => items.some((item) => item.predicted === predicted);
    box(predicted).parentNode.hidden = !sweeps.some((sweep) => has(sweep.curves));
    box(predicted).addEventListener("change", showTimes);
    if (sweeps.some((sweep) => has(sweep.verdicts))) {
      basis.append(element("option", "", basisWord(predicted)));
    }
  }
  choice.addEventListener("change", showTimes);
  basis.addEventListener("change", showHeat);
  heat.on("click", ({ value }) => {
    choice.selectedIndex = value[2];
    showTimes();
  });
  showTimes();
  if (basis.options.length > 0) {
    showHeat();
  } else {
    basis.closest(".card").hidden = true; // With one algorithm timed, there is nothing to be slower than.
  }
}
