
const [FAILS, NO_TIME] = [-2, -1];

// Light to dark, so that the order survives without colour.
const GRADES = [
  { value: FAILS, label: "✕ fails", color: INK },
  { value: NO_TIME, label: "? no time", color: "#c9ced6" },
  { gt: 0, lt: 1.05, label: "< 1.05", color: "#eef3f8" },
  { gte: 1.05, lt: 1.25, label: "< 1.25", color: "#fee9a8" },
  { gte: 1.25, lt: 2, label: "< 2", color: "#fdb55b" },
  { gte: 2, lt: 4, label: "< 4", color: "#d9601a" },
  { gte: 4, label: "≥ 4", color: "#6b2a08" },
];

function describeVerdict({ sweep, verdict }, sized) {
  const cost = verdict.slowDown ? `${verdict.slowDown.toFixed(2)}× the fastest time` : "has no time";
  return tip([
    ["b", verdict.fails ? "fails" : `${cost} (${basisWord(verdict.predicted)})`],
    ["muted", sized ? `${sweep.label}, ${formatBytes(verdict.bytes)}` : sweep.label],
    ["", `selected: ${verdict.selected}${verdict.micros ? `, ${formatMicros(verdict.micros)}` : ""}`],
    ["", `fastest: ${verdict.fastest}`],
  ]);
}

/** Each size reaches halfway to its neighbours, since rows need not have been timed at the same sizes. */
function heatCells(sweeps, predicted) {
  return sweeps.flatMap((sweep, row) => {
    const verdicts = sweep.verdicts.filter((verdict) => verdict.predicted === predicted);
    const places = verdicts.map((verdict) => doublings(verdict.bytes));
    const half = (from, to) => (places[from] === undefined || places[to] === undefined ? null : (places[to] - places[from]) / 2);
    return verdicts.map((verdict, i) => {
      const [below, above] = [half(i - 1, i), half(i, i + 1)];
      const grade = verdict.slowDown || (verdict.fails ? FAILS : NO_TIME);
      return { sweep, verdict, value: [places[i] - (below ?? above ?? 1), places[i] + (above ?? below ?? 1), row, grade] };
    });
  });
}

function drawHeatCell({ verdict, value }, api) {
  const [left, middle] = api.coord([value[0], value[2]]);
  const [width, height] = [api.coord([value[1], value[2]])[0] - left, api.size([0, 1])[1]];
  const { slowDown, fails } = verdict;
  const number = slowDown >= 1.05 && width > 22 ? slowDown.toFixed(slowDown >= 10 ? 0 : 1) : "";
  const text = height < 11 ? "" : fails ? "✕" : slowDown === 0 ? "?" : number;
  const fill = fails || slowDown >= 2 ? "#fff" : INK;
  return {
    type: "rect",
    shape: { x: left, y: middle - height / 2, width, height },
    style: { fill: api.visual("color"), stroke: "#fff" },
    textContent: { style: { text, fill, font: "10px sans-serif" } },
    textConfig: { position: "inside" },
  };
}

function heatOption(sweeps, axis, predicted) {
  const cells = heatCells(sweeps, predicted);
  return {
    animation: false,
    grid: { left: 4, right: 20, top: 8, bottom: 50, containLabel: true },
    tooltip: { confine: true, formatter: (item) => describeVerdict(cells[item.dataIndex], axis !== "") },
    xAxis: sizeAxis(axis, cells.flatMap((cell) => cell.value.slice(0, 2))),
    yAxis: {
      type: "category",
      inverse: true,
      data: sweeps.map((sweep) => sweep.label),
      axisLine: { show: false, onZero: false },
      axisTick: { show: false },
      axisLabel: { color: MUTED, width: 170, overflow: "truncate" },
    },
    visualMap: {
      pieces: GRADES,
      dimension: 3,
      orient: "horizontal",
      left: "center",
      bottom: 0,
      itemWidth: 14,
      textGap: 4,
      textStyle: { color: INK, fontSize: 11 },
    },
    series: {
      type: "custom",
      encode: { x: [0, 1], y: 2 },
      data: cells.map((cell) => cell.value),
      renderItem: (item, api) => drawHeatCell(cells[item.dataIndex], api),
    },
  };
}
