// Sorting, a filter for each setting, and a download of the rows that are shown. The tables are whole without it.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function labelled(text, control) {
  control.ariaLabel = text;
  return element("label", {}, element("span", {}, text), control);
}

function download(name, type, content) {
  const address = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

const collator = new Intl.Collator("en", { numeric: true });
const MAX_CHOICES = 30;

// Each filter is a control and a test of a row.
function filtersOf(header, column, rows) {
  const title = header.textContent;
  const texts = new Map(rows.map(row => [row.cells[column].textContent, row.cells[column].dataset.key]));
  const isFigure = header.classList.contains("figure");
  if (texts.size < 2) return [];
  if (texts.size <= MAX_CHOICES) {
    const values = [...texts.keys()].sort(isFigure ? (a, b) => texts.get(a) - texts.get(b) : collator.compare);
    const menu = element("select", {}, new Option("all"), ...values.map(value => new Option(value || "none")));
    return [[labelled(title, menu), row => !menu.selectedIndex || row.cells[column].textContent === values[menu.selectedIndex - 1]]];
  }
  if (!isFigure) {
    const field = element("input", { type: "search" });
    return [[labelled(`${title} has`, field), row => row.cells[column].textContent.includes(field.value)]];
  }
  const [from, to] = [0, 1].map(() => element("input", { type: "number", step: "any" }));
  const range = element("span", { className: "range" }, labelled(`${title} from`, from), labelled("to", to));
  to.ariaLabel = `${title} to`;
  const holds = (key, field, sign) => !field.value || (key !== "" && sign * (key - field.value) >= 0);
  return [[range, row => holds(row.cells[column].dataset.key, from, 1) && holds(row.cells[column].dataset.key, to, -1)]];
}

function csvOf(headers, rows) {
  // Text that a spreadsheet would run as a formula gets a leading apostrophe.
  const text = value => `"${(/^(\s*[-=+@]|[\t\r])/.test(value) ? "'" : "") + value.replaceAll('"', '""')}"`;
  const titles = headers.flatMap(({ textContent, classList }) =>
    classList.contains("interval") ? [`${textContent} low`, `${textContent} high`] : [textContent]);
  const line = row => [...row.cells].flatMap(({ dataset, textContent }, column) =>
    headers[column].classList.contains("interval") ? dataset.key.split(" ").concat("").slice(0, 2) : [dataset.key ?? text(textContent)]);
  // Excel reads UTF-8 only after a byte-order mark.
  return "\ufeff" + [titles.map(text), ...rows.map(line)].map(cells => cells.join(",") + "\r\n").join("");
}

for (const box of document.querySelectorAll(".table")) {
  const body = box.querySelector("tbody");
  const headers = [...box.querySelectorAll("th")];
  const rows = [...body.rows];

  headers.forEach((header, column) => {
    header.replaceChildren(element("button", {}, header.textContent));
    header.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const compare = header.classList.contains("figure") ? (a, b) => parseFloat(a) - parseFloat(b) || 0 : collator.compare;
      const keyed = [...body.rows].map(row => [row.cells[column].dataset.key ?? row.cells[column].textContent, row]);
      // Empty cells go last in either direction.
      keyed.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
      body.replaceChildren(...keyed.map(([, row]) => row));
    });
  });

  const filters = headers.flatMap((header, column) =>
    header.classList.contains("filtered") && rows.length > 3 ? filtersOf(header, column, rows) : []);
  const count = element("output");
  const refresh = () => {
    for (const row of rows) row.hidden = !filters.every(([, passes]) => passes(row));
    count.value = `${rows.filter(row => !row.hidden).length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows`;
  };
  const save = () => download(`${box.id}.csv`, "text/csv", csvOf(headers, [...body.rows].filter(row => !row.hidden)));
  const controls = element("div", { className: "controls", oninput: refresh },
    ...filters.map(([control]) => control), count, element("button", { onclick: save }, "Download CSV"));
  if (rows.length > 1) box.querySelector(".scroll").before(controls);
  refresh();
}

// The page holds each picture once, as an SVG. A PNG is drawn from that, at 300 dots per inch.
for (const figure of document.querySelectorAll("figure[data-name]")) {
  const image = figure.querySelector("img");
  const savePng = event => {
    event.preventDefault();
    const [width, height] = [image.naturalWidth, image.naturalHeight].map(pixels => Math.round(pixels * 300 / 96));
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    canvas.toBlob(content => download(`${figure.dataset.name}.png`, "image/png", content));
  };
  figure.querySelector("figcaption").append(
    element("a", { href: image.src, download: `${figure.dataset.name}.svg` }, "SVG"), element("a", { href: "#", onclick: savePng }, "PNG"));
}
