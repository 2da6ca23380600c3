"use strict";

const names = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = heading.closest("table").tBodies[0];
  const cells = Array.from(body.rows, (row) => row.cells[heading.cellIndex]);
  const isAbsent = (cell) => cell.classList.contains("absent");
  const order = heading.classList.contains("number")
    ? (a, b) => a.dataset.value - b.dataset.value
    : (a, b) => names.compare(a.textContent, b.textContent);
  // Rows without a figure stay last in both directions.
  cells.sort((a, b) => isAbsent(a) - isAbsent(b) || (ascending ? order(a, b) : order(b, a)));
  for (const cell of cells) body.append(cell.parentElement);
}

function zoomTo(frame) {
  const graph = frame.parentElement;
  graph.style.setProperty("--from", frame.style.getPropertyValue("--start"));
  graph.style.setProperty("--span", frame.style.getPropertyValue("--width"));
  graph.nextElementSibling.textContent = frame.title; // a touch screen shows no tips
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  if (target.matches(".flames button")) zoomTo(target);
});
