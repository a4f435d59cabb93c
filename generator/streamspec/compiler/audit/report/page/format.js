// What is said of a model format, and the page of one that only respells a family.

import { aside, link, machineLink, prose } from "./address.js";
import { code, counted, joined, make, table } from "./dom.js";
import { claimsSection, patternEntry, section } from "./tables.js";

export function formatSection({ format }) {
  const { models, parsers, confirmed, hold_back: holdBack, sample } = format;
  const facts = [
    ["Models", models.length && joined(models.map(code))],
    ["Parser names", parsers.length && joined(parsers.map(code))],
    ["Hold-back", `At most ${counted(holdBack, "character")}`],
    ["Grammar", confirmed ? "A model's chat template confirms it" : "No chat template confirms it"],
    ["Sample", sample && make("pre", sample)],
  ];
  const entries = facts
    .filter(([, value]) => value)
    .map(([term, value]) => [make("dt", term), make("dd", value)]);
  return section("format", "As a model format", make("dl.facts", entries));
}

export function respellingHeading(machine) {
  return [
    make("p", prose(machine.about)),
    make(
      "p",
      "It has the states and rows of ",
      machineLink(machine.family),
      ", which is drawn there. Only its spelling is its own.",
    ),
  ];
}

export function respellingSections(machine) {
  const { family, patterns, options, traces } = machine;
  const run = ({ name }) => make("li", link({ machine: family.id, trace: name }, name));
  const spelled = (pattern) => {
    const original = family.patterns.find(({ name }) => name === pattern.name);
    const place = { machine: family.id, at: `pattern-${pattern.name}` };
    return patternEntry(
      pattern,
      original && make("p.quiet", link(place, "In the family"), ": ", code(original.written)),
    );
  };
  return [
    formatSection(machine),
    section(
      "patterns",
      "Spellings",
      aside("Any pattern that is not listed is as in the family."),
      make("ul.entries", patterns.map(spelled)),
      options.length &&
        table(
          ["Option", "Here", "In the family"],
          options.map((line) => line.map(code)),
        ),
    ),
    traces.length &&
      section("runs", "Step through a run on the family's diagram", make("ul", traces.map(run))),
    claimsSection(machine),
  ];
}
