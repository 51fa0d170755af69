
const ROW_PIXELS = 22;
const MOST_VISIBLE_ROWS = 32;

function texture(draw) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = 8;
  draw(canvas.getContext("2d"));
  return canvas;
}

const STRIPES = texture((pen) => {
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, 8, 8);
  pen.strokeStyle = FAILING;
  pen.lineWidth = 3;
  pen.stroke(new Path2D("M-4 4L4 -4M-4 12L12 -4M4 12L12 4"));
});

const DOTS = texture((pen) => {
  pen.fillStyle = "rgba(255, 255, 255, 0.9)";
  pen.fillRect(1, 1, 2, 2);
  pen.fillRect(5, 5, 2, 2);
});

/** Every span that has a place on the scale, with the failing ones last so that nothing covers them. */
function cellsOf(map) {
  const end = DATA.doublings + 1;
  const cells = map.rows.flatMap((row, index) =>
    row.spans.map((span) => ({
      row,
      span,
      value: [Math.min(end, doublings(span.min)), Math.min(end, doublings(span.max + 1)), index],
    })),
  );
  return [
    ...cells.filter((cell) => !cell.span.failure && cell.value[0] < cell.value[1]),
    ...cells.filter((cell) => cell.span.failure),
  ];
}

function drawCell({ span, value }, api, labelled) {
  const [left, middle] = api.coord([value[0], value[2]]);
  const width = Math.max(span.failure ? 3 : 0.5, api.coord([value[1], value[2]])[0] - left);
  const height = api.size([0, 1])[1] * (span.set || span.failure ? 0.92 : labelled ? 0.55 : 0.4);
  const shape = { x: left, y: middle - height / 2, width, height };
  const border = { stroke: "#fff", lineWidth: labelled && width > 3 ? 1 : 0 };
  const children = [{ type: "rect", shape, style: { fill: COLOURS[span.id], ...border } }];
  if (span.failure) {
    const style = { fill: { image: STRIPES, repeat: "repeat" }, stroke: FAILING, lineWidth: 1 };
    children.push({ type: "rect", shape, style });
  } else if (span.risk && labelled) {
    children.push({ type: "rect", shape, style: { fill: { image: DOTS, repeat: "repeat" } } });
  }
  const name = span.failure ? `${span.name} fails` : span.name;
  const text = width > 6.4 * name.length + 10 ? name : width > (span.failure ? 26 : 12) && span.id > 0 ? String(span.id) : "";
  if (labelled && text) {
    const light = NEEDS_WHITE_TEXT.has(span.id);
    const style = { text, x: left + width / 2, y: middle + 1, align: "center", verticalAlign: "middle" };
    style.font = "11px sans-serif";
    style.fill = span.failure ? FAILING : light ? "#fff" : "#000";
    if (span.failure || span.risk) {
      const plate = { x: style.x - 3.2 * text.length - 3, y: middle - 6, width: 6.4 * text.length + 6, height: 12 };
      children.push({ type: "rect", shape: plate, style: { fill: span.failure ? "#fff" : COLOURS[span.id] } });
    }
    children.push({ type: "text", silent: true, z2: 10, style });
  }
  return { type: "group", children };
}

function mapOption(map, cells, labelled) {
  return {
    animation: false,
    grid: labelled ? { left: 84, right: 30, top: 22, bottom: map.axis ? 42 : 6 } : { left: 0, right: 0, top: 0, bottom: 0 },
    xAxis: {
      show: labelled && map.axis !== "",
      min: 0,
      max: DATA.doublings + 1,
      interval: 2,
      name: map.axis,
      nameLocation: "middle",
      nameGap: 26,
      nameTextStyle: { color: MUTED },
      axisLabel: { color: MUTED, showMaxLabel: false, hideOverlap: true, formatter: (power) => formatBytes(2 ** power) },
    },
    yAxis: {
      show: labelled,
      type: "category",
      inverse: true,
      data: map.rows.map((row) => row.label),
      name: "ranks",
      nameLocation: "start",
      nameGap: 6,
      nameTextStyle: { color: MUTED, align: "right", padding: [0, 8, 0, 0] },
      axisLabel: { color: MUTED },
      axisLine: { show: false },
      axisTick: { show: false },
    },
    series: {
      type: "custom",
      clip: true,
      emphasis: { disabled: true },
      encode: { x: [0, 1], y: 2 },
      data: cells.map((cell) => cell.value),
      renderItem: (item, api) => drawCell(cells[item.dataIndex], api, labelled),
    },
  };
}

function describeCell({ row, span }, sized) {
  return tip([
    ["b", span.selected],
    ["muted", sized ? `${row.ranks}, ${span.sizes}` : row.ranks],
    ["", span.reason],
    ["text", span.source],
    ["error", span.failure],
    ["warning", span.risk],
  ]);
}

function keyEntry(text, style, className = "") {
  const swatch = element("i", className, "");
  Object.assign(swatch.style, style);
  const entry = element("span", "", text);
  entry.prepend(swatch);
  return entry;
}

function mapKeys(map, cells) {
  const spans = cells.map((cell) => cell.span).sort((a, b) => a.id - b.id);
  const algorithms = element("div", "key", "");
  new Map(spans.map((span) => [span.name, span.id])).forEach((id, name) =>
    algorithms.append(keyEntry(id > 0 ? `${id} ${name}` : name, { backgroundColor: COLOURS[id] })),
  );
  const marks = element("div", "key muted", "");
  marks.append(keyEntry("rule or forced", {}), keyEntry("default", {}, "thin"));
  if (spans.some((span) => span.failure)) {
    marks.append(keyEntry("fails", { backgroundImage: `url(${STRIPES.toDataURL()})` }));
  }
  if (spans.some((span) => span.risk)) {
    marks.append(keyEntry("fails if non-commutative", { backgroundImage: `url(${DOTS.toDataURL()})` }));
  }
  if (map.rows.some((row) => row.label.endsWith("~"))) {
    marks.append(element("span", "", "~ the numbers of ranks between this row and the next may differ"));
  }
  if (map.rowsLeftOut > 0) {
    marks.append(element("b", "", `Rows for more ranks that are not drawn: ${map.rowsLeftOut}. --ranks chooses others.`));
  }
  return [algorithms, marks];
}

function drawMap(node, map, linksToSource) {
  const cells = cellsOf(map);
  const option = mapOption(map, cells, true);
  const rows = Math.min(map.rows.length, MOST_VISIBLE_ROWS);
  node.style.height = `${Math.max(2, rows) * ROW_PIXELS + option.grid.top + option.grid.bottom}px`;
  option.tooltip = { confine: true, formatter: (item) => describeCell(cells[item.dataIndex], map.axis !== "") };
  if (rows < map.rows.length) {
    option.dataZoom = { yAxisIndex: 0, startValue: 0, endValue: rows - 1, width: 14, showDetail: false, brushSelect: false };
  }
  const chart = newChart(node);
  chart.setOption(option);
  chart.on("click", (item) => {
    const line = cells[item.dataIndex].span.line;
    if (linksToSource && document.getElementById(`L${line}`)) {
      location.hash = `L${line}`;
    }
  });
  node.after(...mapKeys(map, cells));
}

function drawThumbnail(node, map) {
  newChart(node).setOption(mapOption(map, cellsOf(map), false));
}
