// Links the text and the hierarchy. A notebook runs this once for each picture.
(() => {
  if (window.nestedEvents) return;
  window.nestedEvents = true;

  const EVENT = ".nested .events [data-mentions]";
  const mentions = (element) => element.dataset.mentions.split(" ");

  function covering(view, selector, wanted) {
    const set = new Set(wanted);
    return [...view.querySelectorAll(selector)].filter((e) => mentions(e).some((m) => set.has(m)));
  }

  function label(view, name, elements) {
    for (const each of view.querySelectorAll(`.${name}`)) each.classList.remove(name);
    for (const each of elements) each.classList.add(name);
  }

  const rowOf = (view, element) => covering(view, ".event", [mentions(element)[0]])[0];
  const bothSides = (view, rows) => covering(view, "[data-mentions]", rows.flatMap(mentions));

  function unfold(view, row) {
    const item = row.closest("li");
    for (const box of view.querySelectorAll(".folds input")) {
      box.checked ||= item.classList.contains(box.value);
    }
    for (let above = item; (above = above.parentNode.closest("details")); ) above.open = true;
  }

  // Unlike scrollIntoView, this moves only the one side.
  function reveal(element, pane) {
    const inner = element.getBoundingClientRect();
    const outer = pane.getBoundingClientRect();
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      pane.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    }
  }

  // A name leads to the event's next mention, so that repeated clicks visit them all.
  function mentionFor(element, row, target) {
    if (element !== row) return mentions(element)[0];
    const all = mentions(row);
    const next = all.indexOf(row.querySelector(".current")?.dataset.mention) + 1;
    return target.dataset.mention ?? all[next % all.length];
  }

  function choose(event) {
    const element = event.target.closest?.(EVENT);
    if (!element) return;
    event.preventDefault();
    const view = element.closest(".events");
    const row = rowOf(view, element);
    const mention = mentionFor(element, row, event.target);
    const marks = covering(view, "mark", [mention]);
    unfold(view, row);
    label(view, "chosen", bothSides(view, [row]));
    label(view, "below", bothSides(view, [...row.closest("li").querySelectorAll(":scope li .event")]));
    label(view, "current", [...marks, row.querySelector(`[data-mention="${mention}"]`)]);
    reveal(row, view.querySelector(".branches"));
    reveal(marks[0], view.querySelector(".article"));
    view.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("click", choose, true);

  document.addEventListener("keydown", (event) => {
    const view = event.target.closest?.(".nested .events");
    if (event.key === "Enter" && event.target.matches("mark")) choose(event);
    if (event.key === "Escape" && view) {
      for (const name of ["chosen", "below", "current"]) label(view, name, []);
    }
  });

  for (const type of ["mouseover", "mouseout"]) {
    document.addEventListener(type, ({ target }) => {
      const element = target.closest?.(EVENT);
      if (!element) return;
      const view = element.closest(".events");
      label(view, "pointed", type === "mouseover" ? bothSides(view, [rowOf(view, element)]) : []);
    });
  }
})();
