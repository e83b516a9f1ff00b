// Keyboard shortcuts, and corrections that keep the reader's place. Every page works without this.

const rows = () => [...document.querySelectorAll("[data-row]")];
const focusedRow = () => document.activeElement.closest("[data-row]");

function focusRow(place) {
  const all = rows();
  all[Math.max(0, Math.min(place, all.length - 1))]?.querySelector("a").focus();
}

// In a list, a key acts on the row that has the focus, or else on the last correction; never on another row.
function controlFor(key) {
  const controls = [...document.querySelectorAll("[data-key]")].filter((each) => each.dataset.key === key);
  const inRow = (row) => controls.find((each) => each.closest("[data-row]") === row);
  return inRow(focusedRow()) ?? inRow(null);
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea");
  if (typing && event.key === "Escape" && !event.isComposing) event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;

  const step = { j: 1, k: -1 }[event.key];
  const control = controlFor(event.key);
  if (step) focusRow(rows().indexOf(focusedRow()) + step);
  else if (!control || event.repeat) return;
  else if (control.matches("input")) control.select();
  else control.click();
  event.preventDefault();
});

// The toast itself stays, because a screen reader announces only changes inside a region that it knows.
function show(page) {
  for (const part of [".top nav", "main", ".toast"]) {
    document.querySelector(part).replaceChildren(...page.querySelector(part).childNodes);
  }
}

// New mail may have pushed the rows down, so the focus follows messages and not places.
function refocus(links) {
  const now = new Map(rows().map((row) => [row.querySelector("a").href, row.querySelector("a")]));
  now.get(links.find((link) => now.has(link)))?.focus();
}

let correcting = false;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".correction")) return;
  event.preventDefault();
  if (correcting) return;
  correcting = true;

  const url = new URL(form.getAttribute("action"), location).href;
  const links = rows().map((row) => row.querySelector("a").href);
  const place = Math.max(links.indexOf(url), 0);
  try {
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const response = await fetch(url, { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) {
      document.querySelector(".toast").textContent = page.querySelector("main p").textContent;
      return;
    }
    show(page);
    refocus([url, ...links.slice(place), ...links.slice(0, place).reverse()]);
  } catch {
    document.querySelector(".toast").textContent = "The server did not answer. Try again shortly.";
  } finally {
    correcting = false;
  }
});
