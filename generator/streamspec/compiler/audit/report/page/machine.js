// The page of one machine: its heading, the diagram with its panel, and the sections below.

import { link, machineLink, prose, stateAt } from "./address.js";
import { showDiagram, viewOf } from "./diagram.js";
import { byId, code, counted, fill, joined, make } from "./dom.js";
import { formatSection } from "./format.js";
import { arrowPanel, statePanel, statesPanel } from "./panel.js";
import { ownersOf, respellingsOf } from "./project.js";
import { stepsOf, traceNamed } from "./steps.js";
import { claimsSection, declaredSection, matrixSection, patternsSection } from "./tables.js";
import { showTrace } from "./trace.js";

export function machineHeading(machine) {
  const related = (title, some) =>
    some.length && make("span", ` ${title} `, joined(some.map(machineLink)), ".");
  const formats = respellingsOf(machine).length;
  return [
    make("p.quiet", machine.figures.map(([n, noun]) => counted(n, noun)).join(" · ")),
    make(
      "p",
      prose(machine.about),
      related("For each key it keeps one", machine.children),
      related("One is kept for each key by", ownersOf(machine)),
      formats && [
        " It is respelled by ",
        link({ machine: machine.id, at: "respellings" }, counted(formats, "format")),
        ".",
      ],
    ),
  ];
}

export function machineSections(machine) {
  const formats = respellingsOf(machine).map(machineLink);
  return [
    claimsSection(machine),
    matrixSection(machine),
    declaredSection(machine),
    machine.format && formatSection(machine),
    formats.length &&
      make("section", { id: "respellings" }, make("h2", "Its formats"), make("p", joined(formats))),
    machine.patterns.length && patternsSection(machine),
  ];
}

/** What the address chooses in a machine, and what it names that is not there. */
export function choiceIn(machine, place) {
  const state = place.state && stateAt(machine, place.state);
  const trace = place.trace && traceNamed(machine, place.trace);
  const steps = trace ? stepsOf(machine, trace) : [];
  const number = Math.max(Math.min(parseInt(place.step) || 1, steps.length), 1) - 1;
  const step = steps[number];
  const named = machine.views.find(({ name }) => name === place.view);
  const view = named ?? viewOf(machine, step?.target ?? state);
  const arrow = view?.shapes.find(({ id, kind }) => kind === "arrow" && id === place.arrow);
  const found = Object.entries({ state, trace, view: named, arrow });
  const missing = found.find(([key, value]) => place[key] && !value)?.[0];
  const problem = missing && [
    code(machine.id),
    ` has no ${missing} named `,
    code(place[missing]),
    ".",
  ];
  return { state, input: place.input, trace, number, step, view, arrow, problem };
}

export function showStage(machine, { state, input, trace, number, step, view, arrow }) {
  const tab = (place, title, isCurrent) =>
    Object.assign(link({ machine: machine.id, ...place }, title), {
      ariaCurrent: String(isCurrent),
    });
  const first = trace || machine.traces[0];
  fill(
    byId("panels"),
    tab({}, "States", !trace),
    first && tab({ trace: first.name }, "Trace", Boolean(trace)),
  );
  byId("trace").hidden = !trace;
  byId("panel").hidden = Boolean(trace);
  if (trace) {
    showTrace(machine, trace, number);
    return showDiagram(machine, view, { state: step.target, uses: [step.use] });
  }
  const content = arrow
    ? arrowPanel(machine, arrow)
    : state
      ? statePanel(machine, state, input)
      : statesPanel(machine, view);
  fill(byId("panel"), content).scrollTo(0, 0);
  const uses =
    arrow?.uses ?? (state ? state.uses.filter(({ row }) => !input || row.input === input) : []);
  showDiagram(machine, view, { state, uses });
}
