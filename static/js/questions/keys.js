// Digits answer the current question, which is marked, and a single choice moves on to the next.

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox], [type=range])";
const BY_PLACE = { Period: ".", Comma: "," };

const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.offsetParent);
const groups = () => visible(".questions [data-keys]");
const isAnswered = (group) =>
  [...group.querySelectorAll("input[name], select[name]")].some((control) =>
    control.matches("[type=radio], [type=checkbox]") ? control.checked : control.value,
  );

export const currentGroup = () => visible(".q-current")[0] ?? groups()[0];

export function makeCurrent(group) {
  if (!group) return;
  for (const other of document.querySelectorAll(".q-current")) other.classList.remove("q-current");
  group.classList.add("q-current");
  group.closest(".questions").classList.toggle("q-several", groups().length > 1);
}

export function startKeys(questions) {
  const own = groups().filter((group) => questions.contains(group));
  makeCurrent(own.find((group) => group.closest(".q-invalid")) ?? own.find((group) => !isAnswered(group)) ?? own[0]);
}

export function moveOn(from) {
  const all = groups();
  const next = all[all.indexOf(from) + 1];
  makeCurrent(next ?? from);
  next?.scrollIntoView({ block: "nearest" });
}

export function keysAreOff({ defaultPrevented, ctrlKey, metaKey, isComposing, target }) {
  const off = document.documentElement.dataset.shortcuts === "off" || document.querySelector("dialog[open], :popover-open");
  return off || defaultPrevented || ctrlKey || metaKey || isComposing || target.matches(TYPING);
}

// Arabic, Hindi and French keyboards have the digits and letters in the same places, under other characters.
function keyOf({ key, code }) {
  if (/^[a-z0-9.,]$/i.test(key)) return key.toLowerCase();
  const placed = /^Digit(\d)$/.exec(code) ?? (/^[^\u0000-\u024f]/.test(key) && /^Key(.)$/.exec(code));
  return placed ? placed[1].toLowerCase() : /^[^\u0000-\u024f؟]/.test(key) && BY_PLACE[code];
}

function controlOf(stop) {
  return stop.querySelector(".q-passage, [type=number], :checked:not(option), [data-pick]") ?? stop.querySelector("input, textarea, select");
}

function step(by, target) {
  const stops = visible(".questions [data-keys], .questions .q-box");
  const from = stops.indexOf(target.closest(".q-box") ?? currentGroup());
  const next = stops[from + by];
  if (next) controlOf(next).focus();
}

function choose(key) {
  const group = currentGroup();
  const control = group?.querySelector(`[data-key="${key}"]`) ?? visible(`.questions [data-own-key][data-key="${key}"]`)[0];
  if (!control) return false;
  if (!control.matches("button")) control.focus({ preventScroll: true });
  control.click();
  if (control.type === "radio") moveOn(control.closest("[data-keys]"));
  return true;
}

// Backspace takes back the current answer or, if there is none, the one before.
function takeBack() {
  const all = groups();
  const group = all.slice(0, all.indexOf(currentGroup()) + 1).findLast(isAnswered);
  if (!group || group.matches("[data-span]")) return;
  for (const control of group.querySelectorAll("[name]")) {
    if (control.matches("[type=radio], [type=checkbox]")) control.checked = false;
    else control.value = "";
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  makeCurrent(group);
}

function playOrPause() {
  const players = [...document.querySelectorAll(".item-player :is(audio, video)")];
  const playing = players.find((player) => !player.paused);
  if (playing) playing.pause();
  else (players.find((player) => !player.ended) ?? players[0])?.play().catch(() => {});
  return players.length > 0;
}

document.addEventListener("keydown", (event) => {
  if (keysAreOff(event) || event.altKey || event.getModifierState("AltGraph") || event.repeat) return;
  const key = keyOf(event);
  const group = currentGroup();
  if (event.key === "Backspace") takeBack();
  else if (key === "." || key === ",") step(key === "." ? 1 : -1, event.target);
  else if (group?.matches("[data-typed]") && /^[\d-]$/.test(event.key)) {
    // The key press goes on, into the box.
    controlOf(group).focus();
    controlOf(group).select?.();
    return;
  } else if (!key || !(choose(key) || (key === "p" && playOrPause()))) return;
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => makeCurrent(target.closest(".questions [data-keys]")));

document.addEventListener("click", ({ target, detail }) => {
  // The arrow keys also click a radio button, and they must not move on.
  const label = detail && target.closest(".questions label");
  if (label?.control?.type === "radio") setTimeout(() => moveOn(label.closest("[data-keys]")));
});
