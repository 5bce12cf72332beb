// The adjudication queue by keyboard. Keys act only while the focus is on the decision or on nothing else.

const decision = document.getElementById("decision");
if (decision && !decision.querySelector("[autofocus]")) decision.focus({ preventScroll: true });

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (target !== document.body && !decision?.contains(target)) return;
  if (key === "Escape") return decision?.focus();
  if (key === "Enter" && (target === decision || target === document.body)) return decision?.requestSubmit();
  if (target.matches("input:not([type=radio], [type=checkbox])")) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});
