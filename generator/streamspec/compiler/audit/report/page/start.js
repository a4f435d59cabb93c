// The first view: what the page is, where to begin, what feeds what, and every machine.

import { aside, href, machineLink, prose } from "./address.js";
import { linkShape, pictureNamed } from "./diagram.js";
import { byId, counted, joined, make } from "./dom.js";
import { guide, machineNamed, machines, subjects } from "./project.js";
import { section } from "./tables.js";

export function startHeading() {
  const formats = machines.filter((one) => one.family).length;
  const figures = [
    counted(machines.length - formats, "machine"),
    formats && counted(formats, "respelled format"),
  ];
  return [
    make("p.quiet", figures.filter(Boolean).join(" · ")),
    guide.about && make("p", prose(guide.about)),
    byId("introduction").content.cloneNode(true),
  ];
}

export function startSections() {
  return [
    guide.first.length && section("first", "Begin here", make("ul.cards", guide.first.map(card))),
    guide.flow.length && section("flow", "What feeds what", flowPicture()),
    subjects.map(subjectSection),
    byId("glossary").content.cloneNode(true),
  ];
}

function card(name) {
  const machine = machineNamed(name);
  const { title } = subjects.find((one) => one.name === machine.subject);
  return make(
    "li",
    make("p.head", machineLink(machine), make("span.quiet", title)),
    make("p", prose(machine.headline)),
  );
}

function flowPicture() {
  const picture = pictureNamed("flow");
  for (const { id, kind, name, title } of guide.flow.filter((box) => box.kind !== "outside")) {
    const place = kind === "subject" ? { at: `subject-${name}` } : { machine: name };
    linkShape(picture.getElementById(id), title).setAttribute("href", href(place));
  }
  const svg = picture.firstElementChild;
  svg.style.minWidth = `${svg.viewBox.baseVal.width}px`;
  return make("div.scroll", picture);
}

function subjectSection({ name, title, about, drawn, respellings }) {
  const line = (machine) => [make("dt", machineLink(machine)), make("dd", prose(machine.headline))];
  const spelled = ([family, some]) => [
    make("dt", "Spellings of ", machineLink(family)),
    make("dd", joined(some.map(machineLink))),
  ];
  const byFamily = [...Map.groupBy(respellings, (one) => one.family)];
  return section(
    `subject-${name}`,
    title,
    aside(about),
    make("dl.facts.machines", drawn.map(line), byFamily.map(spelled)),
  );
}
