const dataOf = (figure) => JSON.parse(figure.querySelector("script").textContent);
const collator = new Intl.Collator("en", { numeric: true });

// Empty cells sort last in both directions.
function sorted(rows, column, numeric, direction) {
  const compare = numeric ? (a, b) => a - b : collator.compare;
  const key = numeric ? (cell) => parseFloat(cell.replaceAll(",", "")) : (cell) => cell;
  const filled = rows.filter((row) => row[column]).map((row) => [key(row[column]), row]);
  filled.sort((a, b) => direction * compare(a[0], b[0]));
  return filled.map((pair) => pair[1]).concat(rows.filter((row) => !row[column]));
}

function animate(figure) {
  const headings = [...figure.querySelectorAll("th")];
  const filter = figure.querySelector("input");
  const steps = figure.querySelectorAll("[data-step]");
  const pageRows = Number(figure.dataset.pageRows);
  let rows = dataOf(figure);
  let first = 0;

  function show(start) {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const kept = rows.filter((row) => words.every((word) => row.join(" ").toLowerCase().includes(word)));
    const page = kept.slice(start, start + pageRows);
    const body = figure.querySelector("tbody");
    body.replaceChildren();
    for (const row of page) {
      const line = body.insertRow();
      row.forEach((textContent, column) =>
        Object.assign(line.insertCell(), { textContent, className: headings[column].className }));
    }
    first = start;
    const [from, to, all] = [start + 1, start + page.length, kept.length].map((n) => n.toLocaleString("en"));
    figure.querySelector("output").value = page.length ? `${from}–${to} of ${all}` : "No row matches";
    steps[0].disabled = start === 0;
    steps[1].disabled = start + pageRows >= kept.length;
  }

  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const descending = heading.ariaSort === "ascending";
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.ariaSort = descending ? "descending" : "ascending";
    rows = sorted(rows, column, heading.className === "number", descending ? -1 : 1);
    show(0);
  }));
  steps.forEach((step) => step.addEventListener("click", () => show(first + step.dataset.step * pageRows)));
  filter.addEventListener("input", () => show(0));
  show(0);
}

document.querySelectorAll(".listing").forEach(animate);

// Charts are drawn one at a time, so that the page can be read meanwhile.
for (const figure of document.querySelectorAll(".chart")) {
  await new Promise((resume) => setTimeout(resume));
  await vegaEmbed(figure.querySelector(".view"), dataOf(figure), { actions: false, renderer: "svg" })
    .catch(console.error);
}
document.body.dataset.drawn = "true";
