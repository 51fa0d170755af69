"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

// By algorithm id: Paul Tol's "muted" scheme, which stays distinct with every common kind of colour blindness.
const COLOURS = ["#bbbbbb", "#ddcc77", "#88ccee", "#44aa99", "#cc6677", "#117733", "#332288", "#999933", "#aa4499", "#882255"];
const NEEDS_WHITE_TEXT = new Set([5, 6, 8, 9]);
const INK = "#1c2430";
const MUTED = "#5a6574";
const FAILING = "#b3261e";

/** Text never becomes markup: this is the only way in which the script adds any to the page. */
function element(tag, className, text) {
  const node = document.createElement(tag);
  node.className = className;
  node.textContent = text;
  return node;
}

/** A tooltip from [class, text] pairs; those without text are left out. */
function tip(lines) {
  const box = element("div", "tip", "");
  box.append(...lines.filter(([, text]) => text).map(([kind, text]) => element(kind === "b" ? "b" : "div", kind, text)));
  return box;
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

function newChart(node) {
  const chart = echarts.init(node);
  new ResizeObserver(() => node.clientWidth > 0 && chart.resize()).observe(node);
  return chart;
}

function basisWord(predicted) {
  return predicted ? "predicted" : "measured";
}

/** A scale of doublings that holds all the given places, with as many labels as fit. */
function sizeAxis(name, places) {
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const stride = most - least > 22 ? 4 : 2;
  const label = (power) => (power >= 0 && power % stride === 0 ? formatBytes(2 ** power) : "");
  return {
    show: name !== "",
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
    axisLabel: { color: MUTED, fontSize: 11, hideOverlap: true, formatter: label },
  };
}
