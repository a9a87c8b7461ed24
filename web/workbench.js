// The workbench. The scenario's text is its only state; the server edits it, checks it and plays it.
/** @typedef {Record<string, any>} Json */

/** @type {(id: string) => any} */
const $ = (id) => document.getElementById(id);
const page = Math.floor(Math.random() * 2 ** 48);
/** @type {Json} */
const state = { text: "", asked: 0, loaded: {}, open: new Set(["attacker.units.1", "defender.units.1"]) };

/** @type {(tag: string, properties?: object, ...children: any[]) => any} */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}
const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const describe = ({ place, message, help }) =>
  [place && `${place}: `, message, help && `\n${help}`].filter(Boolean).join("");
const say = (text) => ($("message").textContent = text);

// Gives the answer, or nothing if it was refused or is out of date.
/** @type {(call: string, question: object | Blob) => Promise<any>} */
async function ask(call, question) {
  const body = question instanceof Blob ? question : JSON.stringify({ text: state.text, ...question });
  const response = await fetch(`/api/${call}`, { method: "POST", body }).catch(() => null);
  if (!response) return void say("The workbench has stopped. Download your scenario, and start it again.");
  const answer = await response.json();
  if (response.ok) return answer;
  if (response.status !== 409) say(answer.problems.slice(0, 5).map(describe).join("\n"));
}

/** @type {(rate: { count: number, rate: number, low: number, high: number }) => string} */
function percent({ count, rate, low, high }) {
  if (rate < 0.001 || rate > 0.999)
    return count === 0 ? "no wins" : rate === 1 ? "every win" : rate < 0.5 ? "<0.1%" : ">99.9%";
  return `${(100 * rate).toFixed(1)}% ±${(50 * (high - low)).toFixed(1)}`;
}

// A rough answer at once, and then better ones. A newer run cancels this.
async function run() {
  const ticket = { page, number: ++state.asked };
  let shown = 0;
  for (;;) {
    const result = await ask("run", { ticket, shown });
    if (!result || ticket.number < state.shown) return;
    state.shown = ticket.number;
    for (const side of ["attacker", "defender"]) {
      $(side).textContent = `${result.armies[side]} ${percent(result.outcomes[side])}`;
      $(`${side}-bar`).style.width = `${100 * result.outcomes[side].rate}%`;
    }
    $("battles").textContent = `${result.battles.toLocaleString("en")} battles${result.final ? "" : ", refining…"}`;
    $("results").innerHTML = result.html; // The server has escaped every name in it.
    if (result.final || ticket.number < state.asked) return;
    shown = result.battles;
  }
}

// A run that is still under way is for the last text, so its answer is not shown either.
function clearOdds() {
  state.shown = ++state.asked;
  for (const id of ["attacker", "defender", "battles"]) $(id).textContent = "";
}

/** @type {(problems: Json[]) => void} */
function showProblems(problems) {
  const lines = state.text.split("\n");
  const goTo = (line) => {
    const start = lines.slice(0, line - 1).join("\n").length + Number(line > 1);
    showTab("source");
    $("text").focus();
    $("text").setSelectionRange(start, start + lines[line - 1].length);
    $(`line-${line}`).scrollIntoView({ block: "center" });
  };
  const item = (problem) =>
    element("li", {}, problem.line && button(`Line ${problem.line}`, () => goTo(problem.line)), describe(problem));
  const mark = (line, index) =>
    problems.some((problem) => problem.line === index + 1)
      ? element("mark", { id: `line-${index + 1}` }, `${line}\n`)
      : `${line}\n`;
  $("problems").replaceChildren(...problems.map(item));
  $("marks").replaceChildren(...lines.map(mark));
  document.body.classList.toggle("stale", problems.length > 0);
}

// Changes are made one at a time, and of those that wait for the same field only the last.
let queue = Promise.resolve();
/** @type {(question: Json, options?: { redraw?: boolean, message?: string }) => void} */
function change(question, { redraw = true, message = "" } = {}) {
  state.latest = question;
  queue = queue.then(async () => {
    const isReplaced = question.typed
      ? "text" in state.latest
      : !redraw && state.latest.edit?.path === question.edit?.path;
    if (state.latest !== question && isReplaced) return;
    const checked = await ask("check", question);
    if (!checked) return;
    say(message);
    state.text = checked.text;
    if (!question.typed) $("text").value = checked.text;
    if (checked.problems.length === 0) run();
    else clearOdds();
    showProblems(checked.problems);
    $("map").innerHTML = checked.map ?? "";
    state.forms = checked.forms;
    if (redraw) drawForms();
  });
}
const edit = (action, options) => change({ edit: action }, options);

/** @type {(path: string) => Promise<void>} */
async function makeFair(path) {
  say("Looking for the value that makes it fair…");
  const answer = await ask("balance", { path, ticket: { page, number: ++state.asked } });
  if (answer?.reached) edit({ do: "set", path, value: answer.value }, { message: answer.verdict });
  else if (answer) change({}, { message: answer.verdict });
}

// A value as it would be typed in a box.
/** @type {(value: any) => string} */
function typed(value) {
  if (Array.isArray(value)) return value.map(typed).join(", ");
  if (typeof value !== "object") return String(value);
  const pairs = Object.entries(value).map(([key, item]) => `${key} = ${JSON.stringify(item)}`);
  return `{ ${pairs.join(", ")} }`;
}

/** @type {(name: string, kind: Json, box: HTMLInputElement, set: Function) => HTMLElement | undefined} */
function slider(name, kind, box, set) {
  const [, number, unit] = /^(-?[\d.]+)\s*(%?)$/.exec(box.value || box.placeholder) ?? [];
  if (number === undefined) return;
  const min = Math.max(kind.minimum ?? 0, Math.min(0, Number(number) - 5));
  const max = unit ? 100 : Math.min(kind.maximum ?? Infinity, Math.max(10, Math.ceil(3 * Number(number))));
  const range = element("input", {
    type: "range",
    id: `${box.id}:slider`,
    min,
    max,
    step: kind.type === "number" ? 0.1 : 1,
    ariaLabel: `${name} slider`,
  });
  range.value = number;
  range.oninput = () => set((box.value = range.value + unit), { redraw: false });
  return range;
}

/** @typedef {{ label: string, path: string, schema: Json, kind: Json, value: any, set: Function }} Field */

/** @type {(field: Field) => HTMLElement} */
function checkbox({ path, schema, value, set }) {
  const onchange = (event) => set(event.target.checked);
  return element("input", { type: "checkbox", id: path, checked: value ?? schema.default, onchange });
}

/** @type {(field: Field) => HTMLElement} */
function menu({ path, schema, kind, value, set }) {
  const chosen = String(value).toLowerCase();
  const options = kind.enum.map((word) => new Option(word, word, false, word === chosen));
  const onchange = (event) => set(event.target.value);
  return element("select", { id: path, onchange }, new Option(`(${schema.default ?? "default"})`, ""), options);
}

// A number also gets a slider and "Make it fair".
/** @type {(field: Field) => HTMLElement[]} */
function textBox({ label, path, schema, kind, value, set }) {
  const [text, placeholder] = [value === undefined ? "" : typed(value), schema.default ?? ""];
  const box = element("input", { type: "text", id: path, value: text, placeholder, onchange: () => set(box.value) });
  const takesNumbers = kind.type !== "string" || kind.pattern;
  if (!takesNumbers || Array.isArray(value) || !/^[+-]?\d/.test(text || placeholder)) return [box];
  const fair = button("Make it fair", () => makeFair(path));
  fair.id = `${path}:fair`;
  return [box, slider(label, kind, box, set), fair];
}

// A table of fields, or a list of such tables.
/** @type {(label: string, record: Json, value: any, path: string) => HTMLElement[]} */
function fieldsets(label, record, value, path) {
  const fieldset = (title, values, at) =>
    element("fieldset", {}, element("legend", {}, title), fields(record, values, at, ["bonus", "damage"]));
  if (!Array.isArray(value)) return [fieldset(label, value ?? {}, path)];
  return value.map((item, index) => fieldset(`${label} ${index + 1}`, item, `${path}.${index + 1}`));
}

// The controls for one field, made from its schema.
/** @type {(name: string, schema: Json, value: any, path: string) => HTMLElement | HTMLElement[]} */
function field(name, schema, value, path) {
  const [forms, label] = [schema.anyOf ?? [schema], name.replaceAll("_", " ")];
  const record = forms.find((form) => form.properties);
  const kind = forms.find((form) => !form.properties && form.type !== "array");
  if (record && !kind) return fieldsets(label, record, value, path);
  const set = (text, options) => edit({ do: "set", path, value: String(text) }, options);
  const isChoice = kind.enum && forms.length === 1;
  const draw = kind.type === "boolean" ? checkbox : isChoice ? menu : textBox;
  const [title, controls] = [
    element("label", { htmlFor: path }, label),
    draw({ label, path, schema, kind, value, set }),
  ];
  return element("div", { className: "row", title: schema.description }, title, controls);
}

/** @type {(title: string, key: string, ...children: any[]) => HTMLElement} */
function section(title, key, ...children) {
  const ontoggle = ({ target }) => (target.open ? state.open.add(key) : state.open.delete(key));
  return element(
    "details",
    { open: state.open.has(key), ontoggle },
    element("summary", { id: `${key}:summary` }, title),
    children.flat(),
  );
}

// The fields that have a value or are among the `usual`, and the rest folded away.
/** @type {(schema: Json, values: Json, path: string, usual: string[]) => (HTMLElement | false)[]} */
function fields(schema, values, path, usual) {
  const all = Object.entries(schema.properties).filter(
    ([name, own]) => name !== "units" && name !== "layout" && typeof own.additionalProperties !== "object",
  );
  const draw = (isShown) =>
    all
      .filter(([name]) => (name in values || usual.includes(name)) === isShown)
      .flatMap(([name, own]) => field(name, own, values[name], `${path}.${name}`));
  const more = draw(false);
  return [...draw(true), more.length > 0 && section("More fields", `${path}:more`, more)];
}

/** @type {(side: Json, schema: Json, library: Json[]) => HTMLElement[]} */
function drawSide(side, schema, library) {
  const unitSchema = schema.properties.units.anyOf[1];
  const withDefaults = state.forms.stats.filter((stat) => "default" in (unitSchema.properties[stat] ?? {}));
  const unit = ({ title, path, values }) => {
    const actions = [
      !values.hero && button("Copy", () => edit({ do: "copy", path })),
      button("Remove", () => edit({ do: "remove", path })),
    ];
    const usual = values.hero ? [] : ["name", "count", "copies", ...withDefaults];
    return section(
      title,
      path,
      fields(unitSchema, values, path, usual),
      element("div", { className: "actions" }, actions),
    );
  };
  const kinds = element(
    "select",
    { id: `${side.path}:kind`, ariaLabel: `Type of unit to add to the ${side.path}` },
    library.map((type, index) => new Option(type.name, String(index))),
  );
  const add = button("Add unit", () => {
    state.open.add(`${side.path}.units.${side.units.length + 1}`);
    edit({ do: "add", side: side.path, ...library[kinds.value] });
  });
  add.id = `${side.path}:add`;
  const heading = element("h2", {}, side.values.name ? `${side.values.name} (${side.path})` : `The ${side.path}`);
  const orders = section(
    "Name, tactics and objectives",
    side.path,
    fields(schema, side.values, side.path, ["name", "tactics"]),
  );
  return [heading, ...side.units.map(unit), orders, element("div", { className: "actions" }, kinds, add)];
}

function drawForms() {
  const [forms, focused] = [state.forms, document.activeElement?.id];
  if (!forms)
    return ($("armies").replaceChildren("Mend the text to get the forms back."), $("settings").replaceChildren());
  const { schema, library } = state.systems[forms.rules];
  const { heroes, map, house_rules } = schema.properties;
  const types = [
    ...(state.loaded[forms.rules] ?? []),
    ...forms.types.map((name) => ({ name, fields: "" })),
    ...library,
  ];
  const unique = [...new Map(types.toReversed().map((type) => [type.name.toLowerCase(), type])).values()].toReversed();
  const heroForms = forms.heroes.map(({ title, path, values }) =>
    section(title, path, fields(heroes.additionalProperties, values, path, [])),
  );
  const sides = forms.sides.flatMap((side) => drawSide(side, schema.properties[side.path], unique));
  $("armies").replaceChildren(...sides, ...(heroForms.length > 0 ? [element("h2", {}, "Heroes"), ...heroForms] : []));
  const rules = fields(house_rules, forms.house_rules ?? {}, "house_rules", Object.keys(house_rules.properties));
  $("settings").replaceChildren(
    element(
      "div",
      {},
      fields(map, forms.map ?? {}, "map", ["size", "gap", "front"]),
      element("h2", {}, "House rules"),
      rules,
    ),
  );
  if (focused) $(focused)?.focus({ preventScroll: true });
}

const tabs = [...document.querySelectorAll("button")].filter((tab) => tab.dataset.tab);
/** @type {(name?: string) => void} */
function showTab(name) {
  for (const tab of tabs) {
    tab.ariaPressed = String(tab.dataset.tab === name);
    $(String(tab.dataset.tab)).hidden = tab.dataset.tab !== name;
  }
}

/** @type {(name: string, text: string) => void} */
function download(name, text) {
  const link = element("a", { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

const start = await ask("start", {});
state.systems = start.systems;
$("examples").append(...start.examples.map((example, index) => new Option(example.title, index)));
$("examples").onchange = ({ target }) => {
  const isSafe =
    state.text === state.saved || confirm("Replace the scenario? Changes that you have not downloaded will be lost.");
  if (target.value && isSafe) change({ text: (state.saved = start.examples[target.value].text) });
};
tabs.forEach((tab) => (tab.onclick = () => showTab(tab.dataset.tab)));
$("text").oninput = () => change({ text: $("text").value, typed: true });
$("load").onclick = () => $("upload").click();
$("upload").onchange = async ({ target }) => {
  const [file, rules] = [target.files[0], state.forms?.rules ?? ""];
  const roster = file && (await ask(`import?${rules}.${encodeURIComponent(file.name.split(".").pop())}`, file));
  target.value = "";
  if (!roster) return;
  state.loaded[rules] = roster.types;
  say(
    [
      `Loaded ${roster.types.length} types from ${file.name}. Choose one beside "Add unit".`,
      ...roster.notes.slice(0, 3),
    ].join("\n"),
  );
  drawForms();
};
$("save").onclick = () => download(start.file, (state.saved = $("text").value));
$("report").onclick = async () => {
  await queue;
  const report = await ask("report", { ticket: { page: page + 1 } });
  if (report) download("report.html", report.html);
};
window.onbeforeunload = (event) => (state.text === state.saved ? undefined : event.preventDefault());
change({ text: (state.saved = start.text) });
