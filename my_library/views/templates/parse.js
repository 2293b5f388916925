// Lights up a word's arcs and shows its analysis. A notebook runs this once for each picture.
(() => {
  if (window.nestedTrees) return;
  window.nestedTrees = true;

  let chosen = null;
  let undo = [];

  // The parts of a cell's path are described in arcs.py.
  const parts = (word) => word.querySelector("path").getAttribute("d").split(" ");
  const read = (word, name) => word.querySelector(`.${name}`).textContent;

  function mark(word, name) {
    word.classList.add(name);
    undo.push(() => word.classList.remove(name));
  }

  function draw(word, shape, name) {
    const path = word.querySelector("path").cloneNode();
    path.setAttribute("d", shape);
    path.setAttribute("class", name);
    word.querySelector("svg").append(path);
    undo.push(() => path.remove());
  }

  function drawArc(words, head, dependent, name) {
    const [end] = parts(words[dependent]);
    draw(words[dependent], end, name);
    if (head < 0) return;
    draw(words[head], parts(words[head])[dependent < head ? 1 : 2], name);
    const height = parseInt(end.split(",")[1]);
    for (const word of words.slice(Math.min(head, dependent) + 1, Math.max(head, dependent))) {
      draw(word, `M0,${height}H100`, name);
    }
  }

  function describe(word, head) {
    const { lemma, xpos, feats } = word.dataset;
    const card = document.createElement("div");
    const line = card.appendChild(document.createElement("p"));
    card.className = "card";
    card.role = "status";
    for (const text of [
      read(word, "form"),
      read(word, "relation") + (head ? ` of ${read(head, "form")}` : ""),
      `lemma ${lemma}`,
      read(word, "tag") + (xpos ? ` (${xpos})` : ""),
      feats,
    ]) {
      if (text) line.appendChild(document.createElement("span")).textContent = text;
    }
    word.closest(".tree").append(card);
    undo.push(() => card.remove());
  }

  function choose(word) {
    if (word === chosen) return;
    undo.forEach((step) => step());
    undo = [];
    chosen = word;
    if (!word) return;
    const words = [...word.parentNode.children];
    const at = words.indexOf(word);
    const head = word.dataset.head - 1;
    words.forEach((each, index) => {
      if (each.dataset.head - 1 !== at) return;
      mark(each, "dependent");
      drawArc(words, at, index, "down");
    });
    drawArc(words, head, at, "up");
    mark(word, "chosen");
    if (head >= 0) mark(words[head], "head");
    describe(word, words[head]);
  }

  // Scrolling moves no pointer, so the choice stays while one follows a long arc.
  for (const type of ["pointermove", "click"]) {
    document.addEventListener(type, (event) => {
      if (type === "pointermove" && event.pointerType === "touch") return;
      choose(event.target.closest?.(".nested .word") ?? null);
    });
  }

  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".nested .tree:focus-visible")) choose(target.querySelector(".word"));
  });

  document.addEventListener("keydown", (event) => {
    if (!chosen || !event.target.matches(".nested .tree") || event.altKey || event.metaKey) return;
    const next = {
      ArrowLeft: chosen.previousElementSibling,
      ArrowRight: chosen.nextElementSibling,
      ArrowUp: chosen.parentNode.children[chosen.dataset.head - 1],
    }[event.key];
    if (event.key === "Escape") choose(null);
    if (!next) return;
    event.preventDefault();
    choose(next);
    next.scrollIntoView({ block: "nearest" });
  });
})();
