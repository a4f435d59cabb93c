// One row, in full: when it applies, what it does and emits, and where it leads.

import { aside, link, prose, stateLink } from "./address.js";
import { code, folded, joined, make } from "./dom.js";
import { sourceButton } from "./source.js";

export const rowLabel = (row) => `${row.input} ${row.guard}`.trim();
export const targetOf = ({ row, state }) => state.machine.stateNamed.get(row.to) ?? state;
export const useSource = (use) =>
  sourceButton(use.row.at, { key: use.state.machine.code, spans: use.code });

export function refusalLine([name, message]) {
  return make("p.refusal", "Refused with ", code(name), ": ", prose(message));
}

/** `machine` is the one whose page it is on. */
export function rowEntry(machine, use) {
  const { row } = use;
  const emitted = row.emits.map((name) => link({ q: name }, code(name)));
  const named = namesIn(use);
  return make(
    "div.row",
    make("p.head", make("code.label", rowLabel(row)), useSource(use)),
    aside(row.about),
    row.does.map(([title, text]) => make("pre", title && make("i", `${title}: `), text)),
    row.refusal ? refusalLine(row.refusal) : make("p.outcome", outcome(machine, use)),
    emitted.length && make("p.emits", "Can emit ", joined(emitted)),
    !use.isLive && aside("No run takes it in this state, so it has no code here."),
    named.length && folded("Its names", () => named.map(declaration)),
  );
}

function outcome(machine, use) {
  const target = targetOf(use);
  return [
    target === use.state ? "Stays" : ["Goes to ", stateLink(machine, target)],
    use.row.peeks && ", leaving the text unread",
    use.row.rescans && [", and reads ", code(use.row.rescans), " again"],
  ];
}

/** What the row mentions that has a meaning to show, and what that mentions in turn. */
function namesIn({ row, state: { machine } }) {
  machine.meanings ??= new Map([
    ...machine.declared.filter((one) => one.code || one.about).map((one) => [one.name, one]),
    ...machine.patterns.map((one) => [one.name, patternDeclaration(one)]),
  ]);
  const found = new Set();
  const visit = (text) => {
    for (const word of text.replace(/'[^']*'|"[^"]*"/g, "").match(/\w+/g) ?? []) {
      const meaning = machine.meanings.get(word);
      if (!meaning || found.has(meaning)) continue;
      found.add(meaning);
      if (meaning.kind !== "pattern") visit(meaning.code ?? "");
    }
  };
  [rowLabel(row), ...row.does.map(([, text]) => text)].forEach(visit);
  return [...found];
}

function patternDeclaration({ name, written, about, at }) {
  return { kind: "pattern", written: name, code: written, about, at };
}

export function declaration({ kind, written, about, code: body, at }) {
  return make(
    "div.declared",
    make(
      "p.head",
      make("span", make("span.quiet", kind), " ", code(written)),
      at && sourceButton(at),
    ),
    aside(about),
    body && make("pre", body),
  );
}
