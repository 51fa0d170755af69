"use strict";

// The bars of maps and slow-downs are markup. This gives them their tooltip, the arrow keys and the text form.

const tooltip = document.getElementById("tip");

function showDetails(bar) {
  tooltip.hidden = !bar || bar.closest(".textual") !== null;
  if (tooltip.hidden) {
    return;
  }
  tooltip.replaceChildren(...bar.querySelector(".details").cloneNode(true).childNodes);
  bar.setAttribute("aria-describedby", tooltip.id);
  const box = bar.getBoundingClientRect();
  const left = Math.min(box.left + (box.width - tooltip.offsetWidth) / 2, document.body.clientWidth - tooltip.offsetWidth - 8);
  const fitsBelow = box.bottom + tooltip.offsetHeight + 4 <= innerHeight;
  tooltip.style.left = `${scrollX + Math.max(8, left)}px`;
  tooltip.style.top = `${scrollY + (fitsBelow ? box.bottom + 4 : box.top - tooltip.offsetHeight - 4)}px`;
}

/** A tooltip cannot hold a link, so the chosen cell is also described below its drawing. */
function pin(cell, box) {
  box.replaceChildren(...cell.querySelector(".details").cloneNode(true).childNodes);
  if (cell.dataset.rule) {
    box.append(Object.assign(document.createElement("a"), { href: `#${cell.dataset.rule}`, textContent: "Go to this rule" }));
  }
}

function visibleBars(node) {
  return [...node.querySelectorAll(node.closest(".textual") ? ".bar" : ".bar:not(.placeless)")];
}

/** The bar that a key leads to, if any. Up and down keep to the same size. */
function neighbour(bar, key) {
  const strips = [...bar.closest(".strips").querySelectorAll(".bars")];
  const row = visibleBars(bar.parentNode);
  const middle = bar.offsetLeft + bar.offsetWidth / 2;
  const across = (step) => {
    const strip = strips[strips.indexOf(bar.parentNode) + step];
    const bars = strip ? visibleBars(strip) : [];
    return bars.find((other) => other.offsetLeft + other.offsetWidth > middle) ?? bars.at(-1);
  };
  const moves = {
    ArrowLeft: () => row[row.indexOf(bar) - 1],
    ArrowRight: () => row[row.indexOf(bar) + 1],
    ArrowUp: () => across(-1),
    ArrowDown: () => across(1),
    Home: () => row[0],
    End: () => row.at(-1),
  };
  return moves[key]?.();
}

/** A drawing is one stop of the Tab key: the bar that last had the focus. */
function enliven(drawing) {
  const barOf = (event) => event.target.closest(".bar");
  let stop = visibleBars(drawing)[0];
  let firstTap = false;
  drawing.querySelectorAll(".bar").forEach((bar) => (bar.tabIndex = bar === stop ? 0 : -1));

  drawing.addEventListener("focusin", (event) => {
    if (barOf(event)) {
      stop.tabIndex = -1;
      stop = barOf(event);
      stop.tabIndex = 0;
      showDetails(stop);
      if (stop.id) {
        pin(stop, drawing.querySelector(".chosen"));
      }
    }
  });
  drawing.addEventListener("focusout", () => showDetails(null));
  drawing.addEventListener("keydown", (event) => {
    const next = barOf(event) && !event.altKey && neighbour(barOf(event), event.key);
    if (next) {
      event.preventDefault();
      next.scrollIntoView({ block: "nearest" });
      next.focus();
    } else if (event.key === "Escape") {
      showDetails(null);
    }
  });
  drawing.addEventListener("pointermove", (event) => event.pointerType === "mouse" && showDetails(barOf(event)));
  drawing.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && showDetails(null));

  // A finger cannot point, so its first tap shows the details and only the second follows the link.
  drawing.addEventListener("pointerdown", (event) => {
    firstTap = event.pointerType === "touch" && barOf(event) !== document.activeElement && !drawing.matches(".textual");
  });
  drawing.addEventListener("click", (event) => {
    if (firstTap && barOf(event)) {
      event.preventDefault();
      barOf(event).focus();
    }
    firstTap = false;
  });

  const asText = drawing.querySelector(".as-text");
  asText.addEventListener("change", () => drawing.classList.toggle("textual", asText.checked));
}
