// Questions work as plain form controls. These modules add keys, conditions and direct manipulation.
// Listeners are on the document, because htmx replaces the questions for each item.

import { startKeys } from "./questions/keys.js";
import { applyLogic } from "./questions/logic.js";
import { startSpan } from "./questions/span.js";
import { refreshWidgets } from "./questions/widgets.js";

const started = new WeakSet();

function start() {
  for (const questions of document.querySelectorAll(".questions")) {
    if (started.has(questions)) continue;
    started.add(questions);
    questions.querySelectorAll("[data-span]").forEach(startSpan);
    refresh(questions);
    startKeys(questions);
  }
}

function refresh(questions) {
  applyLogic(questions);
  refreshWidgets(questions);
}

for (const edit of ["input", "change"]) {
  document.addEventListener(edit, ({ target }) => {
    const questions = target.closest(".questions");
    if (questions) refresh(questions);
  });
}
for (const arrival of ["htmx:afterSwap", "htmx:load"]) document.addEventListener(arrival, start);
start();
