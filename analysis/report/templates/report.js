"use strict";

const details = JSON.parse(document.getElementById("details").textContent);

// Whatever comes from a run file is set as text, never as markup.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Blank cells come last in either direction.
function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");

  const collator = new Intl.Collator("en", { numeric: true });
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  const body = heading.closest("table").tBodies[0];
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.value ?? cell.textContent.trim() };
  });
  keyed.sort((a, b) => (a.key && b.key ? direction * compare(a.key, b.key) : !a.key - !b.key));
  for (const { row } of keyed) body.append(row);
}

function filterBy(input) {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = Array.from(input.closest(".filtered").querySelectorAll("tbody tr"));
  for (const row of rows) {
    const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  input.nextElementSibling.value = words.length ? `${shown} of ${rows.length} rows` : "";
}

function factList(facts) {
  return element("dl", ...facts.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

// A line of dots for each process, crossed by the median of them all.
function samplePlot(processes, median) {
  const [left, right, lineHeight] = [70, 700, 16];
  const all = processes.flat();
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const x = (value) => left + ((right - left) * (value - least)) / (most - least || 1);
  const bottom = lineHeight * processes.length;
  const plot = shape("svg", { viewBox: `0 0 ${right + 10} ${bottom + lineHeight}`, role: "img" });
  processes.forEach((samples, number) => {
    const y = lineHeight * (number + 0.5);
    plot.append(shape("text", { x: 0, y: y + 4 }, `process ${number + 1}`));
    plot.append(...samples.map((value) => shape("circle", { cx: x(value), cy: y, r: 3 })));
  });
  if (median) plot.append(shape("line", { x1: x(median), x2: x(median), y1: 0, y2: bottom }));
  plot.append(shape("text", { x: left, y: bottom + 13 }, `${least}`));
  plot.append(shape("text", { x: right, y: bottom + 13, "text-anchor": "end" }, `${most} cycles`));
  return plot;
}

function sampleParts(cell) {
  const count = cell.samples?.flat().length;
  if (!count) return [];
  const lines = [
    ...cell.samples.map((samples, number) => `process ${number + 1}: ${samples.join(" ")}`),
    ...Object.entries(cell.set_aside).map(([cause, samples]) => `set aside, ${cause}: ${samples.join(" ")}`),
  ];
  const numbers = element("details", element("summary", "As numbers"), element("pre", lines.join("\n")));
  return [element("h4", `${count} samples, and their median`), samplePlot(cell.samples, cell.median), numbers];
}

function openCell(key) {
  const cell = details.cells[key];
  const parts = [factList(cell.facts), ...sampleParts(cell)];
  if (cell.text) parts.push(element("pre", cell.text));
  for (const [title, facts] of Object.entries(cell.run ? details.runs[cell.run] : {})) {
    if (facts.length) parts.push(element("h4", title), factList(facts));
  }
  document.getElementById("detail-title").textContent = cell.title;
  document.getElementById("detail").replaceChildren(...parts);
  document.querySelector("dialog").showModal();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("button.sort")) sortBy(target.closest("th"));
  else if (target.matches("button[data-key]")) openCell(target.dataset.key);
});
document.addEventListener("input", ({ target }) => filterBy(target));
