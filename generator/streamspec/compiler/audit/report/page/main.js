// Shows what the address names, and then puts the reader's eye and the focus where they belong.

import { here } from "./address.js";
import { byId, code, fill, make } from "./dom.js";
import { respellingHeading, respellingSections } from "./format.js";
import { choiceIn, machineHeading, machineSections, showStage } from "./machine.js";
import { showMenu } from "./menu.js";
import { machineNamed, machines } from "./project.js";
import { searchResults } from "./search.js";
import { startHeading, startSections } from "./start.js";

let shownPage;

/** Its title, the rest of its heading, and its sections. */
function contentOf(machine, query) {
  if (query) {
    const { summary, sections } = searchResults(query);
    return ["Search", make("p", { role: "status" }, summary), sections];
  }
  if (!machine) return ["State machines, for audit", startHeading(), startSections()];
  if (machine.family) return [machine.id, respellingHeading(machine), respellingSections(machine)];
  return [machine.id, machineHeading(machine), machineSections(machine)];
}

function show() {
  const place = here();
  const focused = document.activeElement;
  const machine = place.machine
    ? machineNamed(place.machine)
    : machines.length === 1 && machines[0];
  const page = place.q || machine || "";
  const isNew = page !== shownPage;
  byId("source").close();
  showMenu(!place.q && machine, place.q);
  if (isNew) {
    const [title, heading, sections] = contentOf(machine, place.q);
    document.title = `${title} · streamspec audit`;
    fill(byId("name"), title);
    fill(byId("about"), heading);
    fill(byId("sections"), sections);
  }
  const choice = page.views && choiceIn(machine, place);
  const unknown = place.machine && !machine && ["No machine is named ", code(place.machine), "."];
  fill(byId("notice"), !place.q && unknown, choice?.problem);
  byId("stage").hidden = !choice;
  if (choice) showStage(machine, choice);
  direct(place, { isNew, isFirst: shownPage === undefined, focused });
  shownPage = page;
}

function direct(place, { isNew, isFirst, focused }) {
  const sought = !place.q && place.at && byId(place.at);
  document.querySelector(".sought")?.classList.remove("sought");
  if (isNew) scrollTo(0, 0);
  if (sought) {
    sought.closest("details")?.setAttribute("open", "");
    sought.classList.add("sought");
    sought.scrollIntoView({ block: sought.matches("section") ? "start" : "center" });
  } else if (!byId("stage").hidden && (place.state || place.arrow || place.trace)) {
    const isInSight = byId("side").getBoundingClientRect().top < innerHeight * 0.6;
    if (!isNew || !isInSight) byId("stage").scrollIntoView({ block: "nearest" });
  }
  if (isFirst || focused === byId("search")) return;
  const target = sought || (isNew ? byId("name") : successor(focused));
  if (!target.matches("a, button, select, [tabindex]")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** What should have the focus next, on the same page. A control in the stage keeps it. */
function successor(focused) {
  if (focused.checkVisibility() && (byId("stage").hidden || byId("stage").contains(focused)))
    return focused;
  const address = focused.getAttribute("href");
  const again = [...byId("stage").querySelectorAll(".tabs a")].find(
    (one) => one.getAttribute("href") === address,
  );
  return (
    again ??
    (byId("trace").hidden ? byId("panel").querySelector("h2") : byId("next")) ??
    byId("name")
  );
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
show();
