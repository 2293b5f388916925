// Sends the form without losing it, and keeps what was typed with its entry in the history.
(() => {
  const form = document.getElementById("input");
  const { text, file, file_of: openFile } = form.elements;
  const choices = [...form.querySelectorAll("select, [type=radio], [type=checkbox]")];
  const valueOf = (each) => (each.matches("select") ? each.value : each.checked);
  const shown = choices.map(valueOf);
  const UNREACHABLE = "the server does not answer: start it again with allennlp serve";
  const result = document.getElementById("result");
  let timer;

  function report(message) {
    const error = document.getElementById("error");
    error.textContent = message;
    if (message) error.scrollIntoView({ block: "nearest" });
  }

  function setChoice(each, value) {
    each[each.matches("select") ? "value" : "checked"] = value;
  }

  function compare() {
    const stale = document.getElementById("stale");
    if (!stale) return;
    const matters = (each) => !each.matches("select") || each.name === form.elements.task.value;
    const differs = choices.some((each, at) => matters(each) && valueOf(each) !== shown[at]);
    stale.hidden = !differs && text.value === text.defaultValue;
  }

  const keyOf = (each) => (each.matches("select") ? each.name : `${each.name}=${each.value}`);

  function save() {
    clearTimeout(timer);
    const values = Object.fromEntries(choices.map((each) => [keyOf(each), valueOf(each)]));
    history.replaceState({ text: text.value, values, hasResult: Boolean(result) }, "");
    compare();
  }

  function restore() {
    const { state } = history;
    if (!state) return;
    if (text.value !== state.text) text.value = state.text;
    for (const each of choices) setChoice(each, state.values[keyOf(each)] ?? valueOf(each));
  }

  async function send(fields) {
    if (form.ariaBusy === "true") return;
    const body = new FormData(form);
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    const sendsBox = !fields.file && !fields.example && !openFile?.checked;
    if (!sendsBox) body.delete("text");
    form.ariaBusy = "true";
    const answer = await fetch("/", { method: "POST", body, headers: { Accept: "application/json" } })
      .then((response) => response.json())
      .catch(() => ({ error: UNREACHABLE }));
    form.ariaBusy = "false";
    report(answer.error ?? "");
    if (answer.error) return;
    // What was sent belongs to the next page. Back shows this picture under its own text.
    if ("analysed" in form.dataset) {
      if (sendsBox) text.value = text.defaultValue;
      choices.forEach((each, at) => setChoice(each, shown[at]));
    }
    save();
    location.assign(answer.address);
  }

  function open(files) {
    const limit = Number(file.dataset.limit);
    if (files.length > 1) report("the page opens one file at a time; the commands take folders");
    else if (files[0].size > limit) {
      const [size, most] = [files[0].size, limit].map((each) => each.toLocaleString("en"));
      report(`${files[0].name} has ${size} bytes, and the page takes ${most}: use the command line`);
    } else send({ file: files[0] });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(event.submitter?.name ? { example: event.submitter.value } : {});
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send({});
  });
  // Browsers limit how often an entry may change.
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(save, 300);
    compare();
  });
  form.addEventListener("change", save);
  addEventListener("beforeunload", save);
  // A link within the picture makes another entry for the same page.
  addEventListener("hashchange", save);

  file.addEventListener("change", () => {
    const files = [...file.files];
    file.value = "";
    if (files.length) open(files);
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open(event.dataTransfer.files);
    });
  }

  // A plain link would lead away from the picture if the server no longer had it.
  for (const link of document.querySelectorAll(".downloads a")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      const response = await fetch(`${location.pathname}/progress`).catch(() => null);
      if (!response?.ok) return report(response ? (await response.json()).error : UNREACHABLE);
      Object.assign(document.createElement("a"), { href: link.href, download: "" }).click();
    });
  }

  // On a small screen, the form would hide a new result.
  const isSmall = matchMedia("(max-width: 40rem), (max-height: 30rem)").matches;
  if (result && isSmall && !history.state?.hasResult && !location.hash) {
    addEventListener("pageshow", () => result.scrollIntoView(), { once: true });
  }

  restore();
  save();
})();
