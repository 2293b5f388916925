// The report's filter and links. A notebook runs this once for each picture.
document.querySelectorAll(".nested .report:not(.ready)").forEach((report) => {
  report.classList.add("ready");
  const all = (selector) => [...report.querySelectorAll(selector)];
  const clear = (name) => all(`.${name}`).forEach((each) => each.classList.remove(name));
  const tools = report.querySelector(".tools");
  const filters = all(".tools select[name]");

  function filter() {
    const [kind, depth, voice] = filters.map((each) => each.value);
    const isFiltered = Boolean(kind || depth || voice);
    const isClause = ".relative, .adverbial, .complement, .infinitive";
    const nodes = isFiltered ? all(`p.text .SEG${kind ? `.${kind}` : ""}`) : [];
    const sentences = new Set();
    clear("found");
    for (const node of nodes) {
      const isSpoken = node.parentElement.closest(".speech") !== null;
      if (voice && isSpoken !== (voice === "speech")) continue;
      if (Number(node.dataset.depth) < Number(depth) || !(kind || node.matches(isClause))) continue;
      const sentence = node.closest("p.text > .S");
      sentences.add(sentence);
      node.classList.add("found");
      for (let each = sentence; each !== report; each = each.parentElement) {
        each.classList.add("found");
      }
    }
    report.classList.toggle("filtered", isFiltered);
    const count = `${sentences.size.toLocaleString("en")} sentence${sentences.size === 1 ? "" : "s"}`;
    tools.querySelector("output").value = isFiltered ? count : "";
  }

  // A paragraph has its true height only once it was on the screen, so the target may move.
  function reveal(target, tries = 3) {
    if (!target.checkVisibility() && report.matches(".filtered")) {
      filters.forEach((each) => (each.value = ""));
      filter();
    }
    target.scrollIntoView();
    if (tries) requestAnimationFrame(() => requestAnimationFrame(() => reveal(target, tries - 1)));
  }

  // Other pictures in a notebook have the same ids.
  const find = (id) => report.querySelector(`[id="${id}"]`);
  const targetOf = (link) => (link.hash ? find(link.hash.slice(1)) : report);

  if (tools) tools.hidden = false;
  tools?.addEventListener("change", ({ target }) => {
    if (target.name) {
      const hasScrolled = tools.getBoundingClientRect().top < 1;
      filter();
      if (hasScrolled) report.querySelector(".legend").scrollIntoView();
    } else if (target.value) {
      reveal(find(target.value));
      target.value = "";
    }
  });

  report.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const target = targetOf(link);
    if (document.getElementById(target.id) !== target) event.preventDefault();
    requestAnimationFrame(() => reveal(target));
  });

  function showPartners({ target }) {
    clear("partner");
    const part = target.closest(".resumed, .S:has(> a)");
    if (!part) return;
    const links = [...part.closest(".text").querySelectorAll(".S > a")];
    const parts = new Set([part]);
    for (const each of parts) {
      for (const pair of links.map((link) => [link.parentElement, targetOf(link)])) {
        if (pair.includes(each)) pair.forEach((other) => parts.add(other));
      }
    }
    parts.forEach((each) => each.classList.add("partner"));
  }
  report.addEventListener("pointerover", showPartners);
  report.addEventListener("focusin", showPartners);

  // The legend is far away in a book.
  report.addEventListener("pointerover", ({ target }) => {
    if (!target.matches(".text .SEG, .text .SEG > .S")) return;
    const node = target.closest(".SEG");
    node.title = report.querySelector(`.legend .${node.classList[1]}`).textContent;
  });
});
