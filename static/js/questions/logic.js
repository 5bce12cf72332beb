// display_logic, as projects/questions/logic.py applies it. The server has the last word.

const COMPARISONS = {
  gt: (n, [bound]) => n > bound,
  gte: (n, [bound]) => n >= bound,
  lt: (n, [bound]) => n < bound,
  lte: (n, [bound]) => n <= bound,
  in_range: (n, [low, high]) => low <= n && n <= high,
};
const NO_ANSWER = { parts: [], isText: false };

function answerIn(question) {
  if (question.matches(".q-span")) {
    const spans = JSON.parse(question.querySelector("[type=hidden]").value || "[]");
    return { parts: spans.map((span) => span.label), isText: false };
  }
  const filled = [...question.querySelectorAll("[name]")].filter((control) =>
    control.matches("[type=radio], [type=checkbox]") ? control.checked : control.value.trim(),
  );
  const isText = filled.some((control) => control.matches('[name^="q."]:not([type=checkbox], [type=number])'));
  return { parts: filled.map((control) => control.value.trim()), isText };
}

function passes(test, { value, case_sensitive: exact }, { parts, isText }) {
  const wanted = [value].flat();
  const fold = (text) => (exact ? text : text.toLowerCase());
  if (test === "empty") return !parts.length;
  if (test === "matches") {
    try {
      return parts.some((part) => new RegExp(wanted.join("|"), exact ? "" : "i").test(part));
    } catch {
      return true; // A pattern that only the server can read: asking is safer than hiding.
    }
  }
  if (test === "equals" || test === "contains") {
    const same = (a, b) => (test === "contains" && isText ? a.includes(b) : a === b || Number(a) === Number(b));
    return parts.some((part) => wanted.some((one) => same(fold(part), fold(one))));
  }
  const compares = (number) => COMPARISONS[test.replace("length_", "")](number, wanted.map(Number));
  if (test.startsWith("length_")) return compares(isText ? [...parts[0]].length : parts.length);
  return parts.map(Number).some(compares);
}

export function applyLogic(questions) {
  const byName = new Map([...questions.querySelectorAll("[data-question]")].map((q) => [q.dataset.question, q]));
  const asked = new Map();

  function holds(condition) {
    const other = byName.get(condition.schema);
    const test = condition.operator.replace(/^not_/, "");
    const answer = other && isAsked(other) ? answerIn(other) : NO_ANSWER;
    return passes(test, condition, answer) !== (test !== condition.operator);
  }

  function isAsked(question) {
    if (!question.dataset.logic) return true;
    if (!asked.has(question)) {
      const { logic, show_when: conditions } = JSON.parse(question.dataset.logic);
      asked.set(question, logic === "all" ? conditions.every(holds) : conditions.some(holds));
    }
    return asked.get(question);
  }

  for (const question of byName.values()) question.classList.toggle("q-asked", isAsked(question));
}
