// Selecting words to comment on, and keeping what is typed. Every page works without this file.
"use strict";

const form = document.querySelector("#comment");
const offer = document.querySelector("#comment-on-selection");
const texts = [...document.querySelectorAll(".manuscript .text")];

// What is selected in the text, without the line numbers and the margin.
function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const whole = selection.getRangeAt(0);
  const touched = texts.filter((text) => whole.intersectsNode(text));
  const quote = touched.map((text) => {
    const part = document.createRange();
    part.selectNodeContents(text);
    if (text.contains(whole.startContainer)) part.setStart(whole.startContainer, whole.startOffset);
    if (text.contains(whole.endContainer)) part.setEnd(whole.endContainer, whole.endOffset);
    return part.toString();
  }).join(" ").replace(/\s+/g, " ").trim();
  if (!quote) return null;
  // The same words may stand in several places. Those before them say which was meant.
  const lead = document.createRange();
  lead.selectNodeContents(touched[0]);
  if (touched[0].contains(whole.startContainer)) lead.setEnd(whole.startContainer, whole.startOffset);
  else lead.collapse(true);
  const earlier = texts.slice(0, texts.indexOf(touched[0])).map((text) => text.textContent);
  return { quote, after: ["", ...earlier, lead].join("\n\n").slice(-60), margin: touched[0].nextElementSibling };
}

function comment() {
  const found = selected();
  if (!found) return;
  offer.hidden = true;
  found.margin.append(form);
  form.elements.quote.value = found.quote;
  form.elements.after.value = found.after;
  form.elements.text.focus();
}

function wordsOf(manuscript) {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  return texts.filter((text) => manuscript.contains(text)).flatMap((text, paragraph) => {
    const words = [], walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      for (const { segment, index, isWordLike } of segmenter.segment(node.data)) {
        if (isWordLike) words.push({ node, start: index, end: index + segment.length, paragraph, text });
      }
    }
    return words;
  });
}

// A browser gives plain text no caret, so here the arrow keys move a selection from word to word.
function selectByKeyboard(manuscript) {
  let words, anchor = -1, at = -1;
  manuscript.addEventListener("keydown", (event) => {
    if (event.target !== manuscript || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") {
      event.preventDefault();
      return comment();
    }
    if (!event.key.startsWith("Arrow") || !(words ??= wordsOf(manuscript)).length) return;
    event.preventDefault();
    const here = words[at], ahead = here?.text.dir === "rtl" ? "ArrowLeft" : "ArrowRight";
    if (!here) at = 0;
    else if (event.key === "ArrowDown") at = Math.max(at, words.findIndex((word) => word.paragraph > here.paragraph));
    else if (event.key === "ArrowUp") at = words.findIndex((word) => word.paragraph === (words[at - 1] ?? here).paragraph);
    else at = Math.min(Math.max(at + (event.key === ahead ? 1 : -1), 0), words.length - 1);
    if (!event.shiftKey || anchor < 0) anchor = at;
    const first = words[Math.min(anchor, at)], last = words[Math.max(anchor, at)];
    getSelection().setBaseAndExtent(first.node, first.start, last.node, last.end);
    words[at].node.parentElement.scrollIntoView({ block: "nearest" });
  });
}

// What is typed outlasts a link, Back, a reload and the page's other buttons, until it is saved.
// A share text keeps the hash of the file that it began from, so it cannot be saved over a newer one.
function keepTyped(field) {
  const own = field.form, kept = field.dataset.keep.split(" ").map((name) => own.elements[name]);
  const key = `${own.action} ${own.elements.path?.value ?? ""}`, atFirst = kept.map((one) => one.value);
  const isUnsaved = () => field.value.trim() !== field.dataset.saved.trim();
  const changed = () => {
    for (const sign of own.querySelectorAll(".unsaved")) sign.hidden = !isUnsaved();
    if (isUnsaved()) sessionStorage.setItem(key, JSON.stringify(kept.map((one) => one.value)));
    else sessionStorage.removeItem(key);
  };
  const fill = (values) => kept.forEach((one, at) => { one.value = values[at]; });
  const unfold = () => field.closest("details")?.toggleAttribute("open", true);

  const wasSaved = sessionStorage.getItem("sent") === key && document.querySelector(".banner[role=status]");
  // After a refusal the page itself brings the words back.
  if (key in sessionStorage && !wasSaved && !isUnsaved()) {
    fill(JSON.parse(sessionStorage.getItem(key)));
    if (isUnsaved()) unfold();
    else fill(atFirst);
  }
  changed();
  own.addEventListener("input", changed);
  own.addEventListener("submit", () => sessionStorage.setItem("sent", key));
  own.querySelector("button.unsaved")?.addEventListener("click", () => {
    fill([field.dataset.saved, ...atFirst.slice(1)]);
    changed();
    field.focus();
  });
  // She would take the words in the box for those that she approves.
  if (own === form) return;
  document.querySelector(".approve")?.form.addEventListener("submit", (event) => {
    if (!isUnsaved()) return;
    event.preventDefault();
    unfold();
    field.focus();
  });
}

if (form) {
  form.elements.quote.addEventListener("input", () => { form.elements.after.value = ""; });
  for (const hint of document.querySelectorAll(".with-script")) hint.hidden = false;
  document.querySelectorAll(".manuscript").forEach(selectByKeyboard);
  document.addEventListener("selectionchange", () => {
    offer.hidden = !selected();
    if (offer.hidden) return;
    const box = getSelection().getRangeAt(0).getBoundingClientRect();
    const room = document.documentElement.clientWidth - offer.offsetWidth - 8;
    offer.style.top = `${box.bottom + scrollY + 6}px`;
    offer.style.left = `${Math.max(8, Math.min(box.left, room))}px`;
  });
  // Pressing a button would otherwise end the selection first.
  offer.addEventListener("mousedown", (event) => event.preventDefault());
  offer.addEventListener("click", comment);
  document.querySelectorAll("[data-keep]").forEach(keepTyped);
  sessionStorage.removeItem("sent");
}
