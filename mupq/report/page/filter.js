
const filter = document.querySelector(".filter");
const search = filter.querySelector("input");
const platform = filter.querySelector("select");

// A folder must have all the words of one of the alternatives, which commas separate.
function matcher(text) {
  const alternatives = text.toLowerCase().split(",").map((part) => part.match(/\S+/g)).filter(Boolean);
  if (!alternatives.length) return () => true;
  return (folder) => alternatives.some((words) => words.every((word) => folder.toLowerCase().includes(word)));
}

function countFolders(selector) {
  return new Set(Array.from(document.querySelectorAll(selector), (row) => row.dataset.folder)).size;
}

function applyFilter() {
  const matches = matcher(search.value);
  for (const item of document.querySelectorAll("[data-folder]")) {
    item.toggleAttribute("hidden", !matches(item.dataset.folder));
  }
  for (const part of document.querySelectorAll("section, .table")) {
    const isOtherPlatform = part.matches(".platform") && platform.value && platform.value !== part.id;
    part.hidden = isOtherPlatform || !part.querySelector("[data-folder]:not([hidden])");
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.hidden = document.getElementById(link.hash.slice(1)).hidden;
  }
  const shown = countFolders(".platform:not([hidden]) tr[data-folder]:not([hidden])");
  const total = countFolders(".platform tr[data-folder]");
  filter.querySelector("[role=status]").textContent = `${shown} of ${total} shown`;
  document.getElementById("no-match").hidden = Boolean(document.querySelector("main > section:not([hidden])"));
}

filter.addEventListener("input", applyFilter);
platform.addEventListener("change", () => document.getElementById(platform.value)?.scrollIntoView());
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    search.focus({ preventScroll: true });
  } else if (event.key === "Escape" && filter.contains(event.target)) {
    search.value = platform.value = "";
    applyFilter();
  }
});
filter.hidden = false;
applyFilter();
