import { Editor } from "./editor.js";

/** How long typing must pause before the code is checked, in milliseconds. */
const PAUSE = 700;

const $ = (id) => document.getElementById(id);
const editor = new Editor($("code"), $("lines"));
const client = new Pedalier({ pane: $("feedback"), token: kept("sessionStorage", "token") });
let exercise = null;
let pendingCheck = null;

/** Reads a stored value, after setting it if one is given. A browser may forbid storage. */
function kept(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(`pedalier ${key}`, value);
    return window[storage].getItem(`pedalier ${key}`);
  } catch {
    return value ?? null;
  }
}

const draft = (code) => kept("localStorage", `draft ${exercise.id}`, code);

function report(error) {
  const needsToken = error.status === 401;
  $("login").hidden = !needsToken;
  $("trouble").hidden = needsToken && !client.token;
  $("trouble").textContent = error.message;
  if (needsToken) $("token").focus();
}

async function start() {
  const exercises = await client.exercises();
  $("exercise").replaceChildren(...exercises.map(({ id, title }) => new Option(title, id)));
  $("picker").hidden = exercises.length < 2;
  await open();
}

/** Shows the exercise that the address names, or else the first. */
async function open() {
  const ids = [...$("exercise").options].map((option) => option.value);
  const id = ids.find((id) => `#${encodeURIComponent(id)}` === location.hash) ?? ids[0];
  if (id === undefined) throw new Error("This server has no exercises.");
  $("exercise").value = client.exercise = id;
  const opened = await client.describe();
  if (client.exercise !== id) return;
  exercise = opened;
  document.title = `${exercise.title} · pedalier`;
  $("title").textContent = exercise.title;
  $("instructions").innerHTML = exercise.instructions_html;
  editor.code = draft() ?? exercise.starter;
  $("feedback").replaceChildren();
  $("live").replaceChildren();
  $("login").hidden = $("trouble").hidden = true;
  document.querySelector("main").hidden = false;
}

async function check() {
  const code = editor.code;
  const mine = pendingCheck;
  const reply = code.trim() ? await client.check(code).catch(() => null) : null;
  if (mine !== pendingCheck || code !== editor.code) return;
  const problem = reply?.messages.find(({ tone, line }) => tone === "problem" && line);
  $("live").textContent = problem ? `Line ${problem.line}: ${problem.title}` : "";
  editor.mark(problem?.line);
}

async function run() {
  if (!exercise || $("run").ariaDisabled === "true") return;
  clearTimeout(pendingCheck);
  pendingCheck = null;
  const code = editor.code;
  client.onLine = (line) => {
    if (code !== editor.code) return;
    editor.mark(line);
    editor.reveal(line);
  };
  $("live").replaceChildren();
  $("run").ariaDisabled = "true";
  await client.grade(code).catch((error) => error.status === 401 && report(error));
  $("run").ariaDisabled = "false";
  $("feedback").classList.toggle("stale", code !== editor.code);
  if ($("feedback").getBoundingClientRect().top > innerHeight - 150) $("feedback").scrollIntoView();
}

$("code").addEventListener("input", () => {
  draft(editor.code);
  $("feedback").classList.add("stale");
  clearTimeout(pendingCheck);
  pendingCheck = setTimeout(check, PAUSE);
});
$("run").addEventListener("click", run);
$("reset").addEventListener("click", () => editor.replace(exercise.starter));
$("exercise").addEventListener("change", () => (location.hash = encodeURIComponent($("exercise").value)));
$("login").addEventListener("submit", (event) => {
  event.preventDefault();
  client.token = kept("sessionStorage", "token", $("token").value.trim());
  start().catch(report);
});
addEventListener("hashchange", () => open().catch(report));
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run();
  }
});

start().catch(report);
