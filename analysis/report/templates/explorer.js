// The interactive figure, from the numbers of explorer.py.

const MAX_BANDS = 12;
const CHOSEN_AT_FIRST = 6;
const isDark = matchMedia("(prefers-color-scheme: dark)");

// Plotly reads some tags in its texts, and users' names are no markup.
const plain = text => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const reading = (mean, low, high) => (low === null ? `${mean}` : `${mean} (${low} to ${high})`);

const linesOf = (data, curve, env, chosen) => curve.lines.filter(line => data.envs[line.row] === env && chosen.has(data.names[line.row]));

// What the figure does not show of what was chosen.
function remarksOn(data, curve, env, chosen) {
  const wanted = data.names.filter((name, row) => data.envs[row] === env && chosen.has(name)).length;
  const lines = curve.lines ? linesOf(data, curve, env, chosen) : [];
  return [
    `Means with ${data.level} intervals.`,
    `${wanted.toLocaleString("en")} of ${data.envs.filter(each => each === env).length.toLocaleString("en")} configurations are chosen.`,
    data.leftOut && `The page has no room for the ${data.leftOut.toLocaleString("en")} that rank last.`,
    curve.lines && lines.length < wanted && `${wanted - lines.length} of them lack this curve, or the page has no room for it.`,
    lines.some(line => line.x.length < line.of) && "Long curves show evenly spaced points; lcs export has them all.",
    lines.length > MAX_BANDS && `Intervals are drawn for up to ${MAX_BANDS} lines.`,
  ].filter(Boolean).join(" ");
}

function curveTraces(data, curve, env, chosen) {
  const lines = linesOf(data, curve, env, chosen);
  return lines.flatMap(line => {
    const choice = chosen.get(data.names[line.row]);
    const known = line.x.map((_, at) => at).filter(at => line.low[at] !== null);
    const back = [...known].reverse();
    const band = {
      x: [...known, ...back].map(at => line.x[at]), y: [...known.map(at => line.low[at]), ...back.map(at => line.high[at])],
      mode: "none", fill: "toself", fillcolor: `${choice.colour}22`, hoverinfo: "skip",
    };
    return [...(lines.length <= MAX_BANDS ? [band] : []), {
      name: plain(choice.name), x: line.x, y: line.mean, mode: line.x.length < 8 ? "lines+markers" : "lines",
      line: { color: choice.colour, width: lines.length <= MAX_BANDS ? 2 : 1, dash: choice.dashes.map(length => `${2 * length}px`).join(",") || "solid" },
      text: line.x.map((x, at) => `${plain(choice.name)}<br>at ${x}: ${reading(line.mean[at], line.low[at], line.high[at])}`),
      hoverinfo: "text", showlegend: true,
    }];
  });
}

// Every configuration is a point. Those that are chosen have their colour and their interval.
function metricTraces(data, metric, setting, env, chosen) {
  const rows = data.names.map((_, row) => row).filter(row =>
    data.envs[row] === env && metric.mean[row] !== null && setting.values[row] !== null);
  const points = (some, marker) => ({
    x: some.map(row => (setting.numeric ? setting.values[row] : plain(setting.values[row]))), y: some.map(row => metric.mean[row]),
    text: some.map(row => `${plain(data.names[row])}<br>${reading(metric.mean[row], metric.low[row], metric.high[row])}, n = ${metric.n[row]}`
      + (data.unranked[row] ? "<br>without a rank" : "")),
    mode: "markers", hoverinfo: "text", marker: { ...marker, symbol: some.map(row => (data.unranked[row] ? "x" : "circle")) },
  });
  const others = points(rows.filter(row => !chosen.has(data.names[row])), { color: "#999999", size: 6 });
  return [others, ...rows.filter(row => chosen.has(data.names[row])).map(row => {
    const color = chosen.get(data.names[row]).colour;
    const error_y = { array: [metric.high[row] - metric.mean[row]], arrayminus: [metric.mean[row] - metric.low[row]], color, visible: metric.low[row] !== null };
    return { ...points([row], { color, size: 10 }), name: plain(data.names[row]), error_y, showlegend: true };
  })];
}

// A logarithmic axis has no 0. So zeros are drawn a power of ten below all else, and that tick is called 0.
function logAxis(traces, key) {
  const values = traces.filter(trace => trace.text).flatMap(trace => trace[key]).filter(value => value !== null);
  const powers = values.filter(value => value > 0).map(Math.log10);
  if (!values.includes(0) || !powers.length) return {};
  const least = Math.floor(powers.reduce((a, b) => Math.min(a, b))) - 1;
  const tickvals = Array.from({ length: Math.ceil(powers.reduce((a, b) => Math.max(a, b))) - least + 1 }, (_, at) => Number(`1e${least + at}`));
  for (const trace of traces) trace[key] = trace[key].map(value => (value === 0 ? tickvals[0] : value));
  return { tickvals, ticktext: ["0", ...tickvals.slice(1)] };
}

function referenceMarks(references, traces, isLog) {
  const greatest = traces.filter(trace => trace.text).flatMap(trace => trace.y).reduce((a, b) => Math.max(a, b), 0);
  const titles = new Map();
  for (const [title, y] of references) {
    if (y <= 3 * greatest) titles.set(y, titles.has(y) ? `${titles.get(y)}, ${title}` : title);
  }
  const levels = [...titles];
  return {
    shapes: levels.map(([y]) => ({ type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line: { color: "#888888", width: 1, dash: "dash" } })),
    annotations: levels.map(([y, text], place) => ({
      text, xref: "paper", x: [0, 1, 0.5][place], y: isLog ? Math.log10(y) : y, yanchor: y === Math.min(...titles.keys()) && y < greatest ? "top" : "bottom",
      showarrow: false, font: { size: 11 },
    })),
  };
}

// A piece of the configuration's line. Black is the colour of the text, which is light in the dark.
function swatchOf({ colour, dashes }) {
  const swatch = element("span", { className: "swatch" });
  const ink = colour === "#000000" ? "currentColor" : colour;
  let reached = 0;
  const stops = (dashes.length ? dashes : [1]).map((length, at) => `${at % 2 ? "transparent" : ink} ${reached}px ${reached += 2 * length}px`);
  swatch.style.background = `repeating-linear-gradient(90deg, ${stops})`;
  return swatch;
}

// The last table of these configurations above the figure gets their colours, and a button that draws the rows that its filters leave.
function linkTable(box, data, pens, draw) {
  const isAbove = table => table.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING;
  const table = [...document.querySelectorAll(".scroll")].findLast(each => isAbove(each) && each.querySelector("th:last-child").textContent === "config_id");
  const places = new Map(data.ids.map((id, row) => [id, row]));
  const rows = [...table.querySelectorAll("tbody tr")].filter(row => places.has(row.lastChild.textContent));
  const placeOf = row => places.get(row.lastChild.textContent);
  for (const row of rows) row.firstChild.prepend(swatchOf(pens.get(data.names[placeOf(row)])));
  const onclick = () => draw(rows.filter(row => !row.hidden).map(placeOf));
  table.parentElement.querySelector(".controls")?.append(element("button", { onclick }, "Draw these rows"));
}

// The range shows every mean and level line, and no more of a wide band than half as much again.
function rangeOf(traces, levels, isLog) {
  const ends = values => values.filter(y => y !== null && (!isLog || y > 0)).map(y => (isLog ? Math.log10(y) : y))
    .reduce(([low, high], y) => [Math.min(low, y), Math.max(high, y)], [Infinity, -Infinity]);
  const [low, high] = ends([...levels, ...traces.filter(trace => trace.text).flatMap(trace => trace.y)]);
  const [lowest, highest] = ends([...levels, ...traces.flatMap(trace => trace.y)]);
  const span = high - low;
  return span > 0 ? [Math.max(lowest, low - span / 4) - span / 12, Math.min(highest, high + span / 4) + span / 12] : undefined;
}

function explore(box) {
  const data = JSON.parse(box.querySelector("script").textContent);
  const menu = titles => element("select", {}, ...titles.map(title => new Option(title)));
  const envs = [...new Set(data.envs)];
  const { views } = data;
  const pens = new Map(data.pens.map(([name, colour, dashes]) => [name, { name, colour, dashes }]));
  const settings = [...data.settings, { title: "configuration", numeric: false, values: data.names }];
  const [env, view, against] = [envs, views.map(each => (each.lines ? `${each.name} over the run` : each.name)), settings.map(each => each.title)].map(menu);
  const [logX, logY] = [0, 1].map(() => element("input", { type: "checkbox" }));
  const choices = [...pens.values()];
  const boxes = choices.map(() => element("input", { type: "checkbox" }));
  const entries = choices.map((choice, at) => element("label", {}, boxes[at], swatchOf(choice), choice.name));
  const finder = element("input", { type: "search" });
  const remarks = element("output");
  const chosenNow = () => new Map(choices.filter((_, at) => boxes[at].checked).map(choice => [choice.name, choice]));
  const plot = element("div", { className: "plot", role: "img", ariaLabel: "Interactive figure. The tables hold its numbers." });

  function figure(forPaper) {
    const shown = views[view.selectedIndex], setting = settings[against.selectedIndex], task = envs[env.selectedIndex];
    const inTheDark = isDark.matches && !forPaper;
    const [paper, ink, grid] = inTheDark ? ["#16181c", "#e4e4e4", "#3a3d44"] : ["#ffffff", "#1a1a1a", "#e8e8e8"];
    const chosen = new Map([...chosenNow()].map(([name, pen]) => [name, pen.colour === "#000000" ? { ...pen, colour: ink } : pen]));
    const traces = shown.lines ? curveTraces(data, shown, task, chosen) : metricTraces(data, shown, setting, task, chosen);
    const isCategory = !shown.lines && !setting.numeric;
    const hasNegative = key => traces.some(trace => trace.text && trace[key].some(value => value < 0));
    against.disabled = Boolean(shown.lines);
    [logX.disabled, logY.disabled] = [isCategory || hasNegative("x"), hasNegative("y")];
    const [isLogX, isLogY] = [logX, logY].map(control => control.checked && !control.disabled);
    const axis = (title, key, isLog) => ({
      title: { text: plain(title) }, type: isLog ? "log" : "linear", ...(isLog && logAxis(traces, key)),
      gridcolor: grid, zeroline: false, minorloglabels: "complete", automargin: true,
    });
    const xaxis = { ...axis(shown.axis ?? setting.title, "x", isLogX), ...(isCategory && { type: "category" }) };
    const yaxis = { ...axis(shown.title, "y", isLogY), nticks: isLogY ? 4 : 0 };
    const marks = referenceMarks(new Map(shown.references).get(task), traces, isLogY);
    const range = shown.lines && rangeOf(traces, marks.shapes.map(shape => shape.y0), isLogY);
    const layout = {
      xaxis, yaxis: { ...yaxis, range }, ...marks, title: { text: forPaper ? plain(task) : "" },
      paper_bgcolor: paper, plot_bgcolor: paper, font: { color: ink }, margin: { t: 40, r: 10, b: 40, l: 50 },
      showlegend: forPaper, hovermode: "closest", dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    };
    return { data: traces.map(trace => ({ showlegend: false, ...trace })), layout };
  }

  const buttons = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]];
  const draw = () => {
    remarks.value = remarksOn(data, views[view.selectedIndex], envs[env.selectedIndex], chosenNow());
    Plotly.react(plot, { ...figure(false), config: { responsive: true, displaylogo: false, displayModeBar: true, modeBarButtons: buttons } });
  };
  const save = async () => {
    const whole = figure(true);
    for (const name of ["xaxis", "yaxis"]) whole.layout[name].range = plot.layout[name].range;
    download(`${envs[env.selectedIndex]}-${views[view.selectedIndex].name}.svg`, "image/svg+xml", await Plotly.toImage(whole, { format: "svg", width: 900, height: 500, imageDataOnly: true }));
  };
  // Those that are chosen move to the top, where they serve as the figure's key.
  const list = element("div", { className: "choices" });
  const choose = isWanted => {
    boxes.forEach((each, at) => { each.checked = isWanted(at); });
    list.replaceChildren(...[true, false].flatMap(checked => entries.filter((_, at) => boxes[at].checked === checked)));
    draw();
  };
  finder.oninput = () => entries.forEach((entry, at) => { entry.hidden = !choices[at].name.includes(finder.value); });
  linkTable(box, data, pens, rows => {
    const names = new Set(rows.map(row => data.names[row]));
    if (rows.length && !rows.some(row => data.envs[row] === envs[env.selectedIndex])) env.selectedIndex = envs.indexOf(data.envs[rows[0]]);
    choose(at => names.has(choices[at].name));
    box.scrollIntoView();
  });

  // An environment opens with its main curve, for its first configurations.
  const open = () => {
    const task = envs[env.selectedIndex];
    const first = new Set(data.names.filter((_, row) => data.envs[row] === task).slice(0, CHOSEN_AT_FIRST));
    const shown = views[view.selectedIndex = new Map(data.firstViews).get(task)];
    const values = shown.lines ? linesOf(data, shown, task, first).flatMap(line => line.mean).filter(Boolean) : [];
    logY.checked = shown.inSteps && Math.max(...values) > 4 * Math.min(...values);
    choose(at => first.has(choices[at].name));
  };
  box.append(
    element("div", { className: "controls" },
      ...(envs.length > 1 ? [labelled("Environment", env)] : []), labelled("Show", view), labelled("Against", against),
      labelled("Log x", logX), labelled("Log y", logY), element("button", { onclick: save }, "Download SVG")),
    plot,
    element("fieldset", {}, element("legend", {}, "Configurations"),
      element("div", { className: "controls" }, ...(choices.length > MAX_BANDS ? [labelled("Find", finder)] : []),
        element("button", { onclick: () => choose(at => !entries[at].hidden) }, "All"),
        element("button", { onclick: () => choose(() => false) }, "None"), remarks),
      list));
  box.addEventListener("change", event => (event.target === env ? open() : draw()));
  isDark.addEventListener("change", draw);
  open();
}

document.querySelectorAll(".explorer").forEach(explore);
