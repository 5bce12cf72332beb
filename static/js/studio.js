// Comforts for the editor. Its forms work without them.

const guarded = () => document.querySelector("form[data-guarded]");
let leaving = false;

document.addEventListener("input", ({ target }) => {
  if (guarded()?.contains(target)) guarded().dataset.unsaved = "";
  if (target.id === "yaml") numberLines();
});
document.addEventListener("submit", ({ target }) => (leaving = target === guarded()));
addEventListener("beforeunload", (event) => {
  if (!leaving && guarded()?.hasAttribute("data-unsaved")) event.preventDefault();
});

document.addEventListener("htmx:afterSwap", () => {
  const card = document.querySelector("[data-new]");
  if (!card) return;
  delete card.dataset.new;
  card.scrollIntoView({ block: "nearest" });
  card.querySelector("input.wide").select();
});

const yaml = document.getElementById("yaml");

function numberLines() {
  const gutter = yaml.previousElementSibling;
  gutter.textContent = yaml.value.split("\n").map((_, index) => index + 1).join("\n");
  gutter.scrollTop = yaml.scrollTop;
}

if (yaml) {
  numberLines();
  yaml.addEventListener("scroll", () => (yaml.previousElementSibling.scrollTop = yaml.scrollTop));
  document.addEventListener("click", (event) => {
    const line = Number(event.target.dataset.line);
    if (!line) return;
    event.preventDefault();
    const lines = yaml.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    yaml.focus();
    yaml.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
    yaml.scrollTop = (line - 5) * parseFloat(getComputedStyle(yaml).lineHeight);
  });
}

const drop = document.querySelector(".drop");
for (const name of ["dragover", "dragleave", "drop"]) {
  drop?.addEventListener(name, (event) => {
    event.preventDefault();
    drop.classList.toggle("over", name === "dragover");
    if (name !== "drop" || !event.dataTransfer.files.length) return;
    drop.elements.file.files = event.dataTransfer.files;
    drop.requestSubmit();
  });
}
