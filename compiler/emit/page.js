// Links the two sides of the page that -explain=html writes, and shows one target at a time.
"use strict";
const code = document.getElementById("code");
const message = document.querySelector("[role=status]");
let picked = null;
let stretches = [];
let shown = -1;

function pick(line) {
  for (const element of document.querySelectorAll(".picked")) element.classList.remove("picked");
  picked = line;
  shown = -1;
  stretches = [...code.querySelectorAll(`:scope > section:not([hidden]) [data-line="${line.id}"]`)];
  for (const element of [line, ...stretches]) element.classList.add("picked");
}

function sayWhere() {
  const line = `Line ${picked.firstChild.textContent}`;
  const again = stretches.length > 1 ? " Pick it again for the next." : "";
  message.textContent = stretches.length === 0
    ? `${line} has no code of its own on this target.`
    : `${line}: part ${shown + 1} of ${stretches.length}, in ` +
      `${stretches[shown].closest("details").firstChild.textContent}.${again}`;
}

function showNext(step) {
  if (stretches.length > 0) {
    shown = (Math.max(shown + step, -1) + stretches.length) % stretches.length;
    stretches[shown].closest("details").open = true;
    stretches[shown].scrollIntoView({block: "start"});
    code.scrollLeft = 0;
    const indent = stretches[shown].querySelector("a").offsetLeft - code.offsetLeft;
    if (indent > code.clientWidth / 3) code.scrollLeft = indent - 12;
  }
  sayWhere();
}

function showTarget() {
  const target = Number(document.querySelector("input:checked").value);
  for (const element of document.querySelectorAll("[data-targets]"))
    element.hidden = (Number(element.dataset.targets) & target) === 0;
  if (picked) {
    pick(picked);
    showNext(1);
  }
}

document.querySelector("header").addEventListener("change", showTarget);

document.getElementById("source").addEventListener("click", event => {
  const line = event.target.closest("button");
  if (!line) return;
  if (line !== picked) pick(line);
  showNext(event.shiftKey ? -1 : 1);
});

code.addEventListener("click", event => {
  const stretch = event.target.closest("[data-line]");
  if (!stretch || (!event.target.closest("a") && !getSelection().isCollapsed)) return;
  event.preventDefault();
  pick(document.getElementById(stretch.dataset.line));
  shown = stretches.indexOf(stretch);
  picked.scrollIntoView({block: "center"});
  sayWhere();
});

// The right arrow goes from a line to its code, and the left one back.
document.querySelector("main").addEventListener("keydown", event => {
  const {target, key} = event;
  const crosses = key === (target.matches("a") ? "ArrowLeft" : "ArrowRight");
  if (!crosses || event.altKey || !target.matches("a, button")) return;
  event.preventDefault();
  if (target !== picked) target.click();
  const other = key === "ArrowLeft" ? picked : stretches[shown]?.querySelector("a");
  other?.focus({preventScroll: true});
});

showTarget();
