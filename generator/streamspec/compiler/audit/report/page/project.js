// The page's data, with its cross-references made into objects.

import { byId } from "./dom.js";

export const { guide, machines, files } = JSON.parse(byId("data").textContent);

const byKey = new Map(machines.map((machine) => [machine.key, machine]));
const byName = new Map();

for (const machine of machines) {
  const name = machine.family ? machine.format.name : machine.name;
  machine.id = byName.has(name) ? `${name}-${machine.key}` : name;
  for (const alias of [machine.id, machine.name, machine.className]) {
    if (!byName.has(alias)) byName.set(alias, machine);
  }
  machine.family &&= byKey.get(machine.family);
  machine.children = (machine.children ?? []).map((key) => byKey.get(key));
  machine.members = [machine, ...machine.children];
  machine.stateNamed = new Map(machine.states?.map((state) => [state.name, state]));
  for (const state of machine.stateNamed.values()) {
    state.machine = machine;
    // A use is a row in one state. States share rows.
    for (const use of state.uses) Object.assign(use, { state, row: machine.rows[use.row] });
  }
}

export const machineNamed = (name) => byName.get(name);
export const respellingsOf = (machine) => machines.filter((one) => one.family === machine);
export const ownersOf = (machine) => machines.filter((one) => one.children.includes(machine));

// A respelling's runs are stepped through on its family's diagram.
for (const machine of machines.filter((one) => one.family)) {
  for (const trace of machine.traces) trace.name = `${machine.id}: ${trace.name}`;
  machine.family.traces.push(...machine.traces);
}

for (const machine of machines.filter((one) => !one.family)) {
  for (const shape of machine.views.flatMap((view) => view.shapes)) {
    const { stateNamed } = machine.members[shape.member];
    shape.states = (shape.states ?? []).map((name) => stateNamed.get(name));
    shape.uses = (shape.uses ?? []).map(([name, number]) => stateNamed.get(name).uses[number]);
  }
}

function subject(name, title, about) {
  const rank = (one) => (guide.first.includes(one.name) ? 0 : one.isPrivate ? 2 : 1);
  const all = machines.filter((one) => one.subject === name).sort((a, b) => rank(a) - rank(b));
  const respellings = all.filter((one) => one.family);
  return {
    name,
    title: title || name,
    about,
    drawn: all.filter((one) => !one.family),
    respellings,
  };
}

const folders = new Map(guide.subjects.map((described) => [described[0], described]));
for (const { subject: name } of machines) if (!folders.has(name)) folders.set(name, [name]);

/** The guide's, in its order, and then the other folders. */
export const subjects = [...folders.values()]
  .map((described) => subject(...described))
  .filter((one) => one.drawn.length + one.respellings.length);
