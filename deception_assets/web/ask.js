// What the forms gain from a script: names to choose from, and files that can be dropped.
"use strict";

const form = document.getElementById("question");
const [problem, answer] = ["problem", "answer"].map((id) => document.getElementById(id));
const submit = form.querySelector("[type=submit]");
const waiting = (isSo) => (document.getElementById("waiting").hidden = !isSo);

for (const list of form.querySelectorAll("datalist"))
  form.addEventListener("focusin", async () => {
    const level = form.elements.level?.value ?? "mlb";
    const names = await fetch(`/ask/names/${list.id}?level=${level}`).then((reply) => reply.json(), () => []);
    list.replaceChildren(...names.map((name) => new Option(name)));
  }, { once: true });

// A name that is picked beside a list of names joins the list.
for (const picker of form.querySelectorAll("[data-adds-to]")) {
  const names = form.elements[picker.dataset.addsTo];
  const add = () => {
    names.value = [names.value.trim(), picker.value.trim()].filter(Boolean).join(/[;\n]/.test(names.value.trim()) ? "\n" : ", ");
    picker.value = "";
  };
  picker.closest("label").hidden = false;
  picker.addEventListener("change", add);
  picker.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !picker.value) return;
    event.preventDefault();
    add();
  });
}

addEventListener("pageshow", () => waiting(false));
form.addEventListener("submit", () => waiting(true));
if (!problem.hidden) problem.focus();

function complain(text) {
  waiting(false);
  answer.replaceChildren();
  Object.assign(problem, { textContent: text, hidden: false }).focus();
}

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, entries] = [entry.createReader(), []];
  // A folder's entries come a hundred at a time.
  for (let more; (more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; )
    entries.push(...more);
  return (await Promise.all(entries.map(filesIn))).flat();
}

// The form stays as it is, so that its files can be graded again with other filters.
async function upload(files) {
  const visible = files.filter(({ name }) => !name.startsWith("."));
  if (visible.reduce((bytes, { size }) => bytes + size, 0) > form.dataset.mostMb * 2 ** 20) return complain(form.dataset.tooLarge);
  const body = new FormData(form);
  body.delete("files");
  for (const file of visible) body.append("files", file, file.name);
  waiting(true);
  const reply = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (!reply) return complain("The server did not answer. Is `deception serve` still running?");
  const text = await reply.text();
  if (!reply.headers.get("Content-Type").startsWith("text/html")) return complain(text);
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!reply.ok) return complain(page.getElementById("problem").textContent);
  waiting(false);
  problem.hidden = true;
  answer.replaceChildren(...page.getElementById("answer").childNodes);
  answer.focus();
}

if (form.dataset.mostMb) {
  const inputs = [...form.querySelectorAll("[type=file]")], zone = document.getElementById("drop");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    upload(inputs.flatMap((input) => [...input.files]));
  });
  for (const input of inputs)
    input.addEventListener("change", () => {
      for (const other of inputs) if (other !== input) other.value = "";
      if (input.files.length) form.requestSubmit(submit);
    });
  addEventListener("dragover", (event) => (event.preventDefault(), zone.classList.add("over")));
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file")
      .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const chosen = new DataTransfer();
    for (const [entry, file] of dropped) for (const each of entry ? await filesIn(entry) : [file]) chosen.items.add(each);
    inputs[0].files = chosen.files;
    inputs[0].dispatchEvent(new Event("change"));
  });
}
