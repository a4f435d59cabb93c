// Everything on the page is drawn from `shown`. A spec's text only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const machines = JSON.parse(byId("data").textContent);
const shown = { machine: null, view: 0, panel: "State", state: null, trace: null, frame: 0 };

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const code = (text, className = "") => make("code", { className }, text);
const quiet = (text) => text && make("p", { className: "quiet" }, prose(text));
const prose = (text) => text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? code(part) : part));
const link = (text, onclick) => make("button", { className: "link", onclick }, text);
const toggle = (text, on, onclick) => make("button", { ariaPressed: String(on), onclick }, text);
const cells = (tag, contents) =>
  make(
    "tr",
    {},
    contents.map((one) => make(tag, {}, one)),
  );
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const memberOf = (number) => machines[shown.machine.family[number]];
const rowsOf = (machine, state) => state.rows.map((number) => machine.rows[number]);

function update(changes) {
  Object.assign(shown, changes);
  showPanel();
  light();
  follow();
}

// The spec and the generated code

function place(machine, [file, line]) {
  return `${machine.files[file].name.split("/").pop()}:${line}`;
}

function sourceLink(machine, at, passages = []) {
  return link(place(machine, at), (event) => {
    event.stopPropagation();
    const file = machine.files[at[0]];
    const listings = [listing(file, [[at[1], entryEnd(file.lines, at[1])]])];
    if (passages.length) listings.push(listing(machine.code, passages));
    byId("source-title").textContent = place(machine, at);
    byId("listings").replaceChildren(...listings);
    byId("source").showModal();
    for (const one of listings) one.querySelector(".cited").scrollIntoView({ block: "center" });
  });
}

/** A YAML entry lasts for as long as the lines are indented further than its first. */
function entryEnd(lines, first) {
  const indent = (line) => lines[line - 1].search(/\S/);
  let last = first;
  while (last < lines.length && indent(last + 1) > indent(first)) last++;
  return last;
}

function listing(file, spans) {
  const isCited = (line) => spans.some(([first, last]) => first <= line && line <= last);
  const lines = file.lines.map((text, n) =>
    make("li", { className: isCited(n + 1) ? "cited" : "" }, text || " "),
  );
  const jumps = spans.map(([first]) =>
    link(`line ${first}`, () => lines[first - 1].scrollIntoView({ block: "center" })),
  );
  const bar = make("div", { className: "bar switch" }, code(file.name), jumps);
  return make("div", { className: "listing" }, bar, make("ol", {}, lines));
}

// The diagram

const viewBox = () => byId("diagram").firstElementChild.viewBox.baseVal;
let fullSize;

function showView(view) {
  const machine = shown.machine;
  shown.view = view;
  const picture = byId(`picture-${machines.indexOf(machine)}-${view}`);
  byId("diagram").replaceChildren(picture.content.cloneNode(true));
  const choices = machine.views.map(({ name }, n) => toggle(name, n === view, () => showView(n)));
  byId("views").replaceChildren(...(choices.length > 1 ? choices : []));
  for (const { id, member, states, opens } of machine.views[view].boxes) {
    const box = byId(id);
    const act = opens
      ? () => showView(machine.views.findLastIndex(({ name }) => name === opens))
      : () => selectState(member, states[0]);
    box.setAttribute("tabindex", "0");
    box.setAttribute("role", "button");
    box.onclick = () => wasDragged || act();
    box.onkeydown = (event) => event.key === "Enter" && act();
  }
  fullSize = { width: viewBox().width, height: viewBox().height };
  fit();
  light();
}

/** Shows all of it, but never so large that a small machine fills the screen. */
function fit() {
  const { clientWidth, clientHeight } = byId("diagram");
  const scale = Math.min(clientWidth / fullSize.width, clientHeight / fullSize.height, 1.6);
  const [width, height] = [clientWidth / scale, clientHeight / scale];
  const [x, y] = [(fullSize.width - width) / 2, (fullSize.height - height) / 2];
  Object.assign(viewBox(), { x, y, width, height });
}

/** The point that stays put is given in fractions of the canvas. */
function zoom(factor, across = 0.5, down = 0.5) {
  const box = viewBox();
  const [width, height] = [box.width / factor, box.height / factor];
  const [x, y] = [box.x + (box.width - width) * across, box.y + (box.height - height) * down];
  Object.assign(box, { x, y, width, height });
}

let wasDragged = false;
byId("diagram").onpointerdown = () => (wasDragged = false);
byId("diagram").onpointermove = (event) => {
  if (!event.buttons) return;
  const scale = viewBox().width / byId("diagram").clientWidth;
  wasDragged ||= Math.hypot(event.movementX, event.movementY) > 2;
  viewBox().x -= event.movementX * scale;
  viewBox().y -= event.movementY * scale;
};
byId("diagram").onwheel = (event) => {
  if (!event.ctrlKey && !event.metaKey) return; // A plain wheel scrolls the page.
  event.preventDefault();
  const { left, top, width, height } = byId("diagram").getBoundingClientRect();
  const factor = event.deltaY < 0 ? 1.15 : 1 / 1.15;
  zoom(factor, (event.clientX - left) / width, (event.clientY - top) / height);
};
byId("zoom-in").onclick = () => zoom(1.4);
byId("zoom-out").onclick = () => zoom(1 / 1.4);
byId("zoom-fit").onclick = fit;

/** Brings the lit state into view, if zooming has left it outside. */
function follow() {
  const lit = byId("diagram").querySelector(".state.lit")?.getBoundingClientRect();
  if (!lit) return;
  const canvas = byId("diagram").getBoundingClientRect();
  const isInside =
    lit.left >= canvas.left &&
    lit.right <= canvas.right &&
    lit.top >= canvas.top &&
    lit.bottom <= canvas.bottom;
  if (isInside) return;
  const scale = viewBox().width / canvas.width;
  viewBox().x += (lit.left + lit.right - canvas.left - canvas.right) * (scale / 2);
  viewBox().y += (lit.top + lit.bottom - canvas.top - canvas.bottom) * (scale / 2);
}

/** Which states and moves the open panel is about. */
function subject() {
  const none = () => false;
  if (shown.panel === "Search") {
    const hits = shown.machine.family.map((number) => search(machines[number]));
    return {
      isState: (member, name) => hits[member].some(({ state }) => state.name === name),
      isMove: (member, from, to) =>
        hits[member].some(
          ({ state, rows }) => state.name === from && rows.some((r) => r.to === to),
        ),
    };
  }
  if (shown.panel === "Trace") {
    const now = shown.trace && framesOf(shown.trace)[shown.frame];
    if (!now) return { isState: none, isMove: none };
    return {
      isState: (member, name) => member === now.member && name === now.target,
      isMove: (member, from, to) =>
        member === now.member && from === now.state && to === now.target,
    };
  }
  const isState = (member, name) => member === shown.state?.member && name === shown.state.name;
  return { isState, isMove: isState };
}

function light() {
  const { isState, isMove } = subject();
  const { boxes, arrows } = shown.machine.views[shown.view];
  for (const { id, member, states } of boxes) {
    byId(id).classList.toggle(
      "lit",
      states.some((name) => isState(member, name)),
    );
  }
  for (const { id, member, moves } of arrows) {
    const isLit = moves.some(([from, to]) => isMove(member, from, to));
    for (const part of byId("diagram").getElementsByClassName(id))
      part.classList.toggle("lit", isLit);
  }
}

// The panel beside the diagram

function showPanel() {
  const panels = { State: statePanel, Trace: tracePanel, ...(query() && { Search: searchPanel }) };
  const choose = (name) => toggle(name, name === shown.panel, () => update({ panel: name }));
  byId("panels").replaceChildren(...Object.keys(panels).map(choose));
  byId("panel").replaceChildren(make("div", {}, panels[shown.panel]().flat()));
  reveal(byId("panel").querySelector("[aria-current=true]"));
}

/** Scrolls the panel, and never the page. */
function reveal(element) {
  const panel = byId("panel");
  const offset = element && element.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  panel.scrollTop = element ? panel.scrollTop + offset - panel.clientHeight / 2 : 0;
}

function selectState(member, name, input = null) {
  if (member === 0) history.replaceState(null, "", `#${shown.machine.name}/${name}`);
  update({ panel: "State", state: { member, name, input } });
}

function rowEntry(machine, row) {
  return make(
    "div",
    { className: "row" },
    sourceLink(machine, row.at, row.code),
    code(row.label, "label"),
    code(row.result || "nothing", row.reject ? "refusal" : "quiet"),
    quiet(row.about),
  );
}

function statePanel() {
  if (!shown.state) {
    const choose = ({ name, about }) =>
      make(
        "div",
        { className: "row" },
        make(
          "p",
          {},
          link(name, () => selectState(0, name)),
        ),
        quiet(about),
      );
    return [
      quiet(
        "Click a state for its rows and an input that reaches it. Drag to move; Ctrl and scroll to zoom.",
      ),
      make("h3", {}, "States"),
      shown.machine.states.map(choose),
    ];
  }
  const { member, name, input } = shown.state;
  const machine = memberOf(member);
  const state = machine.states.find((one) => one.name === name);
  const rows = rowsOf(machine, state).filter((row) => !input || row.input === input);
  const holding = `Holds back at most ${counted(state.holdBack, "character")}.`;
  return [
    make("h2", {}, member ? `${machine.name}.${name}` : name),
    sourceLink(machine, state.at),
    quiet(
      [state.about, state.isFinal && "It is final.", state.holdBack && holding]
        .filter(Boolean)
        .join(" "),
    ),
    state.attributes.map((text) => make("p", {}, code(text))),
    make("h3", {}, "Shortest input found that reaches it"),
    arrival(state.arrival, member),
    make("h3", {}, input ? `Rows for ${input}` : "Rows"),
    rows.map((row) => rowEntry(machine, row)),
    input && link("All its rows", () => selectState(member, name)),
  ];
}

function arrival(trace, member) {
  if (!trace) return quiet("None was found.");
  if (!trace.calls.length) return quiet("None is needed: the machine starts here.");
  const play = () => update({ panel: "Trace", trace, frame: 0 });
  return [
    make("pre", { id: "arrival" }, trace.lines.join("\n")),
    member === 0 && make("button", { onclick: play }, "Step through it"),
  ];
}

/** A frame for each row that is taken, and one for what each call leaves. */
function framesOf(trace) {
  return trace.calls.flatMap((call) => [
    ...call.taken.map((taken) => ({ ...taken, call })),
    { call, member: 0, target: call.state },
  ]);
}

function step(by) {
  const frame = shown.frame + by;
  if (shown.trace && framesOf(shown.trace)[frame]) update({ frame });
}

function tracePanel() {
  if (!shown.trace)
    return [quiet("This spec has no examples. Add a run with `streamspec audit --trace`.")];
  const traces = [...new Set([...shown.machine.traces, shown.trace])];
  const frames = framesOf(shown.trace);
  const onchange = (event) => update({ trace: traces[event.target.selectedIndex], frame: 0 });
  const options = traces.map((one) => make("option", { selected: one === shown.trace }, one.name));
  const stepper = (id, text, by) =>
    make("button", { id, disabled: !frames[shown.frame + by], onclick: () => step(by) }, text);
  const controls = make(
    "div",
    { className: "controls" },
    make("select", { id: "traces", ariaLabel: "Trace", onchange }, options),
    stepper("back", "← Back", -1),
    stepper("next", "Next →", 1),
    make("span", { id: "progress", className: "quiet" }, `${shown.frame + 1} of ${frames.length}`),
  );
  const entries = frames.map((frame, n) => [
    frame.call !== frames[n - 1]?.call && make("p", { className: "call" }, code(frame.call.sent)),
    frameEntry(frame, n),
  ]);
  return [controls, quiet(shown.trace.options.join(", ")), ...entries];
}

function frameEntry(frame, number) {
  const entry = make("div", {
    className: number > shown.frame ? "frame later" : "frame",
    ariaCurrent: String(number === shown.frame),
    onclick: () => update({ frame: number }),
  });
  if (!frame.read) {
    entry.append(code(`= ${frame.call.after}`, "quiet"));
    return entry;
  }
  const machine = memberOf(frame.member);
  const row = machine.rows[frame.row];
  const owner = frame.member ? `${machine.name}.` : "";
  const moved = frame.target === frame.state ? "" : ` → ${frame.target}`;
  entry.append(
    sourceLink(machine, row.at, row.code),
    code(`${owner}${frame.state}: ${frame.read}${moved}`, row.reject ? "refusal" : ""),
    ...frame.events.map((event) => code(event, "event")),
  );
  return entry;
}

// Search

const query = () => byId("search").value.trim().toLowerCase();
const mentions = (...texts) => query() && texts.join("\n").toLowerCase().includes(query());
const isFound = (row) => mentions(row.label, row.result, row.about);

function search(machine) {
  return machine.states
    .map((state) => ({ state, rows: rowsOf(machine, state).filter(isFound) }))
    .filter(({ state, rows }) => rows.length || mentions(state.name, state.about));
}

function searchPanel() {
  const entries = shown.machine.family.flatMap((number, member) =>
    search(machines[number]).map(({ state, rows }) => [
      make(
        "p",
        { className: "call" },
        link(state.name, () => selectState(member, state.name)),
      ),
      ...rows.map((row) => rowEntry(machines[number], row)),
    ]),
  );
  return entries.length ? entries : [quiet("No state or row of this machine mentions that.")];
}

byId("search").oninput = () => {
  showMachines();
  showMatrix();
  update({ panel: query() ? "Search" : "State" });
};

// The tables

function showMachines() {
  const entry = (machine) =>
    make(
      "a",
      { href: `#${machine.name}`, ariaCurrent: String(machine === shown.machine) },
      machine.name,
      search(machine).length && make("small", {}, String(search(machine).length)),
    );
  byId("machines").replaceChildren(...machines.map(entry));
}

function matrixCell(state, input) {
  const rows = rowsOf(shown.machine, state).filter((row) => row.input === input);
  const outcome = ({ reject, to }) =>
    reject ? `✕ ${reject}` : to && to !== state.name ? `→ ${to}` : "•";
  const outcomes = [...new Set(rows.map(outcome))].map((text) =>
    make("span", { className: text[0] === "✕" ? "refusal" : "" }, text),
  );
  const onclick = () => {
    selectState(0, state.name, input);
    byId("panels").scrollIntoView({ block: "center" });
  };
  const button =
    rows.length && make("button", { onclick, title: `${state.name}, ${input}` }, outcomes);
  return make("td", { className: rows.some(isFound) ? "found" : "" }, button);
}

function showMatrix() {
  const { states, inputs } = shown.machine;
  const line = (state) =>
    make(
      "tr",
      {},
      make("th", {}, state.name),
      inputs.map((input) => matrixCell(state, input)),
    );
  byId("matrix").replaceChildren(cells("th", ["", ...inputs]), ...states.map(line));
}

function showClaims(machine) {
  const line = ({ name, about, written, standing, at }) => {
    const kind = standing.includes(" ") ? "bounded" : standing;
    const title = at && [make("b", {}, name), " ", sourceLink(machine, at), make("br")];
    const claim = [title, written && make("p", {}, code(written)), written ? quiet(about) : about];
    return cells("td", [make("span", { className: `badge ${kind}` }, standing), claim.flat()]);
  };
  byId("claims").replaceChildren(...machine.claims.map(line));
}

function showPatterns(machine) {
  const line = ({ name, written, holdBack, at }) =>
    cells("td", [code(name), String(holdBack), code(written), sourceLink(machine, at)]);
  const head = cells("th", ["Pattern", "Holds back", "Expression", ""]);
  byId("patterns").replaceChildren(head, ...machine.patterns.map(line));
  byId("hold-back").hidden = !machine.patterns.length;
}

// The page

function showAddress() {
  const [name, stateName] = decodeURIComponent(location.hash.slice(1)).split("/");
  const largest = machines.reduce((one, other) =>
    other.states.length > one.states.length ? other : one,
  );
  const machine = machines.find((one) => one.name === name) ?? largest;
  const isState = machine.states.some((one) => one.name === stateName);
  const state = isState ? { member: 0, name: stateName } : null;
  Object.assign(shown, { machine, state, trace: machine.traces[0], frame: 0 });
  shown.panel = query() ? "Search" : "State";
  document.title = `${machine.name} · streamspec audit`;
  byId("name").textContent = machine.name;
  byId("about").replaceChildren(...prose(machine.about));
  byId("figures").textContent = machine.figures.map(([n, noun]) => counted(n, noun)).join(" · ");
  showMachines();
  showView(0);
  showPanel();
  showClaims(machine);
  showMatrix();
  showPatterns(machine);
}

byId("theme").onclick = () => {
  const root = document.documentElement.style;
  const isDark = root.colorScheme
    ? root.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.colorScheme = isDark ? "light" : "dark";
};
byId("source").onclick = (event) => event.target === byId("source") && byId("source").close();
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || byId("source").open) return;
  if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  }
  if (shown.panel === "Trace") step({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? Infinity);
});
addEventListener("hashchange", showAddress);
addEventListener("resize", fit);
showAddress();
