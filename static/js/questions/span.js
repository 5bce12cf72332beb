// Marking stretches of text. The browser counts UTF-16 units; the stored offsets count code points.

import { currentGroup, keysAreOff, makeCurrent } from "./keys.js";

const editors = new WeakMap();
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const startSpan = (root) => editors.set(root, new Editor(root));

class Editor {
  constructor(root) {
    this.root = root;
    this.passage = root.querySelector(".q-passage");
    this.field = root.querySelector("[type=hidden]");
    this.text = this.passage.textContent;
    this.pens = new Map([...root.querySelectorAll("[data-pen]")].map((pen) => [pen.dataset.pen, pen]));
    this.pen = this.pens.keys().next().value;
    const points = [...this.text];
    const unit = (offset) => points.slice(0, offset).join("").length;
    const saved = JSON.parse(this.field.value || "[]").filter(({ label }) => this.pens.has(label));
    this.spans = saved.map(({ start, end, label }) => ({ start: unit(start), end: unit(end), label }));
    this.field.disabled = false;
    this.draw();
  }

  get words() {
    this.segments ??= [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(this.text)]
      .filter(({ segment }) => segment.trim())
      .map(({ index, segment }) => ({ start: index, end: index + segment.length }));
    return this.segments;
  }

  wordAt(offset) {
    return this.words.find(({ start, end }) => start <= offset && offset <= end);
  }

  offsetOf(node, offset) {
    const before = new Range();
    before.selectNodeContents(this.passage);
    const side = before.comparePoint(node, offset);
    if (side) return side < 0 ? 0 : this.text.length;
    before.setEnd(node, offset);
    return before.toString().length;
  }

  selected() {
    const selection = getSelection();
    if (!selection.rangeCount || !selection.getRangeAt(0).intersectsNode(this.passage)) return null;
    const range = selection.getRangeAt(0);
    const from = this.offsetOf(range.startContainer, range.startOffset);
    const words = this.text.slice(from, this.offsetOf(range.endContainer, range.endOffset));
    const start = from + words.length - words.trimStart().length;
    return words.trim() ? { start, end: start + words.trim().length } : null;
  }

  select({ start, end }) {
    const at = (offset) => {
      const walker = document.createTreeWalker(this.passage, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && offset > walker.currentNode.length) offset -= walker.currentNode.length;
      return [walker.currentNode, offset];
    };
    getSelection().setBaseAndExtent(...at(start), ...at(end));
    this.say(this.text.slice(start, end));
  }

  say(words) {
    this.root.querySelector("[data-reading]").textContent = words;
  }

  move(by, extend) {
    if (!this.words.length) return;
    this.cursor = Math.max(0, Math.min(this.words.length - 1, this.cursor === undefined ? 0 : this.cursor + by));
    if (!extend || this.anchor === undefined) this.anchor = this.cursor;
    const [first, last] = [this.anchor, this.cursor].sort((a, b) => a - b);
    this.select({ start: this.words[first].start, end: this.words[last].end });
  }

  usePen(label) {
    this.pen = label;
    for (const [name, pen] of this.pens) pen.ariaPressed = name === label;
    this.mark(this.selected());
  }

  // Marking the same stretch again changes its label.
  mark(stretch) {
    if (!stretch) return;
    this.spans = this.spans.filter(({ start, end }) => start !== stretch.start || end !== stretch.end);
    this.spans.push({ ...stretch, label: this.pen });
    this.say(`${this.text.slice(stretch.start, stretch.end)}: ${this.nameOf(this.pen)}`);
    this.save();
  }

  // A tap marks a word, grows the mark just made if it is the next word, or removes a mark.
  tap(offset) {
    const word = this.wordAt(offset);
    const hit = this.spans.findLast(({ start, end }) => start <= offset && offset <= end);
    if (hit || !word) return this.remove(hit);
    const last = this.spans.at(-1);
    const grows = last?.label === this.pen && last.end <= word.start && !this.text.slice(last.end, word.start).trim();
    this.mark({ start: grows ? this.spans.pop().start : word.start, end: word.end });
  }

  remove(span) {
    this.spans = this.spans.filter((other) => other !== span);
    this.save();
  }

  save() {
    getSelection().removeAllRanges();
    this.draw();
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  nameOf(label) {
    return this.pens.get(label).firstElementChild.textContent;
  }

  draw() {
    const point = (unit) => [...this.text.slice(0, unit)].length;
    const spans = this.spans.toSorted((a, b) => a.start - b.start || b.end - a.end);
    this.field.value = spans.length ? JSON.stringify(spans.map((s) => ({ ...s, start: point(s.start), end: point(s.end) }))) : "";
    const colour = ({ label }) => `q-c${this.pens.get(label).dataset.colour}`;
    const cuts = [...new Set([0, this.text.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
    this.passage.replaceChildren(...cuts.slice(1).map((end, n) => {
      const textContent = this.text.slice(cuts[n], end);
      const over = spans.filter((span) => span.start < end && end <= span.end);
      if (!over.length) return textContent;
      const mark = element("mark", { textContent, className: `${colour(over.at(-1))}${over[1] ? " q-overlap" : ""}` });
      const ending = over.filter((span) => span.end === end).map(({ label }) => this.nameOf(label));
      if (ending.length) mark.dataset.label = ending.reverse().join(" · ");
      return mark;
    }));
    const list = this.root.querySelector(".q-marks");
    list.replaceChildren(...spans.map((span) => {
      const words = this.text.slice(span.start, span.end);
      const button = element("button", { type: "button", textContent: "×", ariaLabel: `${list.dataset.remove}: ${words}` });
      button.addEventListener("click", () => {
        this.remove(span);
        this.passage.focus({ preventScroll: true });
      });
      const entry = element("li", { className: colour(span) });
      entry.append(element("bdi", { textContent: words }), element("small", { textContent: this.nameOf(span.label) }), button);
      return entry;
    }));
  }
}

const editorAt = (node) => editors.get(node?.closest?.("[data-span]"));
let pressed = null;

document.addEventListener("pointerdown", ({ target, pointerType }) => {
  pressed = target.closest(".q-passage") && { editor: editorAt(target), touch: pointerType === "touch" };
});

// Pressing a label must not clear the selection that it is meant for.
document.addEventListener("mousedown", (event) => event.target.closest("[data-pen]") && event.preventDefault());

document.addEventListener("mouseup", ({ button, detail }) => {
  const editor = button === 0 && !pressed?.touch && pressed?.editor;
  if (!editor) return;
  // Double-clicking a word's last syllable, which is wide in Devanagari, selects the space after it.
  const { anchorNode, anchorOffset } = getSelection();
  editor.mark(editor.selected() ?? (detail === 2 && anchorNode && editor.wordAt(editor.offsetOf(anchorNode, anchorOffset))));
});

document.addEventListener("click", ({ target, clientX, clientY }) => {
  const editor = editorAt(target);
  const pen = target.closest("[data-pen]");
  if (editor && pen) {
    makeCurrent(editor.root);
    editor.usePen(pen.dataset.pen);
  } else if (editor && pressed?.touch && target.closest(".q-passage") && !editor.selected()) {
    const caret = document.caretPositionFromPoint?.(clientX, clientY);
    const range = caret ? null : document.caretRangeFromPoint(clientX, clientY);
    editor.tap(editor.offsetOf(caret?.offsetNode ?? range.startContainer, caret?.offset ?? range.startOffset));
  }
});

// Captured, so that Backspace and the arrows reach the passage before the shared keys.
document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey, altKey } = event;
  const inside = target.matches(".q-passage");
  const editor = inside ? editorAt(target) : !keysAreOff(event) && !target.matches("input, audio, video") && editors.get(currentGroup());
  if (!editor) return;
  const side = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const by = side * (editor.passage.matches(":dir(rtl)") ? -1 : 1);
  if (side && altKey && shiftKey) getSelection().modify("extend", by > 0 ? "forward" : "backward", "character");
  else if (side && !altKey) {
    editor.passage.focus();
    editor.move(by, shiftKey);
  } else if (inside && key === " ") editor.mark(editor.selected());
  else if (editor.spans.length && (key === "Backspace" || key === "Delete")) {
    const at = editor.selected();
    editor.remove(editor.spans.findLast((span) => !at || (span.start < at.end && at.start < span.end)));
  } else return;
  event.preventDefault();
}, true);
