// Uses the page of check.py's awkward file as a reader would, and leaves a verdict in the document.
"use strict";
{
  const failures = [];
  const expect = (holds, what) => holds || failures.push(what);
  const visible = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
  const press = key =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const status = () => document.querySelector("[role=status]").textContent;
  const line = document.getElementById("f0-3");

  expect(document.title.includes("<i a=b>&lt;.sk"), "the title is not the name of the file");
  for (const radio of document.querySelectorAll("input")) {
    const target = radio.parentElement.textContent;
    radio.click();
    line.focus();
    press("ArrowRight");
    expect(status().includes(`in k_${target}_`), `${target}: the status names other code`);
    expect(visible("#code .picked").length > 0, `${target}: no code is marked`);
    expect(visible("li").every(item => item.dataset.targets & radio.value), `${target}: stray remarks`);
    expect(document.activeElement.hash === "#f0-3", `${target}: the right arrow misses the code`);
    press("ArrowLeft");
    expect(document.activeElement === line, `${target}: the left arrow misses the source`);
    visible("[data-line='f1-1'] a")[0].click();
    expect(document.getElementById("f1-1").matches(".picked"), `${target}: a link misses its line`);
  }
  expect(document.documentElement.scrollWidth <= innerWidth, "the page is wider than its window");
  document.body.dataset.verdict = failures.join("; ") || "good";
}
