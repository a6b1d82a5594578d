// The host's console. All that players have typed goes in through textContent alone.
import { drawMap } from "./map.js";
import { showTunables } from "./tunables.js";

const byId = id => document.getElementById(id);
const view = { follow: 0, radius: 40, log: 0 };
let lastTicks;

async function call(path, options = {}) {
  const headers = { Authorization: "Bearer " + encodeURIComponent(location.hash.slice(1)) };
  const answer = await fetch("api/" + path, { ...options, headers }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (!answer.ok) throw new Error((await answer.text()).trim());
  return answer;
}

const sentence = text => text.charAt(0).toUpperCase() + text.slice(1) + ".";

let noticeTimer;
function tell(text, bad) {
  Object.assign(byId("notice"), { textContent: text, hidden: false, className: bad ? "bad" : "" });
  clearTimeout(noticeTimer);
  const readingTime = 2000 + 70 * text.length; // ms
  noticeTimer = setTimeout(() => byId("notice").hidden = true, bad ? 10000 : readingTime);
}

// act tells the host the outcome, in the server's words if it has any, and gives whether it worked.
async function act(action, order, done) {
  try {
    const answer = await call("do/" + action, { method: "POST", body: JSON.stringify(order) });
    tell(await answer.text() || done);
    return true;
  } catch (error) {
    tell(sentence(error.message), true);
    return false;
  }
}

// A form does one thing at a time, so that a second Enter does not send twice.
function onSubmit(form, handle) {
  let busy = false;
  form.onsubmit = async event => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await handle();
    busy = false;
  };
}

// The second click of a double click does nothing.
function onClick(button, handle) {
  button.onclick = event => event.detail < 2 && handle();
}

// Rows are kept from one answer to the next, so that typing and clicking in them is not cut off.
function list(parent, template, items, keyOf, fill, setUp = () => {}) {
  const old = new Map([...parent.children].map(row => [row.dataset.key, row]));
  const steady = parent.classList.contains("steady");
  (items ?? []).forEach((item, index) => {
    const key = String(keyOf(item));
    let row = old.get(key);
    old.delete(key);
    if (!row) {
      row = byId(template).content.firstElementChild.cloneNode(true);
      row.dataset.key = key;
      setUp(row, item);
      parent.append(row);
    }
    if (!steady && parent.children[index] !== row) parent.insertBefore(row, parent.children[index]);
    row.inert = false;
    fill(row, item);
  });
  old.forEach(row => steady ? retire(row) : row.remove());
}

// In a steady list, a row that has gone keeps its place for a moment, and for longer while the mouse is on the list.
// Otherwise the next row's button would slide under a click that was meant for this one.
function retire(row) {
  if (!row.inert) row.dataset.goneAt = Date.now();
  row.inert = true;
  const pointedAt = matchMedia("(hover: hover)").matches && row.parentElement.matches(":hover");
  if (Date.now() - row.dataset.goneAt > (pointedAt ? 30000 : 3000)) row.remove();
}

function put(row, selector, text, bad = false) {
  const cell = row.querySelector(selector);
  if (cell.textContent !== text) cell.textContent = text;
  cell.classList.toggle("bad", bad);
}

function options(parent, names, valueOf) {
  const key = JSON.stringify(names);
  if (parent.dataset.key === key) return;
  parent.dataset.key = key;
  parent.replaceChildren(...(names ?? []).map((name, index) => new Option(name, valueOf(name, index))));
}

// The box shows the conditions in force, except while the host is changing them.
function showConditions(box, inForce) {
  const graceTime = 2000; // ms after the focus has left, in which the button's click may still come
  if (box.form.matches(":focus-within")) box.dataset.focusedAt = Date.now();
  if (Date.now() - box.dataset.focusedAt > graceTime) box.classList.remove("edited");
  if (!box.classList.contains("edited") && box.value !== inForce) box.value = inForce;
  box.classList.toggle("bad", box.value === inForce && inForce !== "none");
}

function setUpConditions(box, { number, name }) {
  const settle = () => box.classList.remove("edited");
  box.onfocus = () => box.select();
  box.oninput = () => box.classList.add("edited");
  box.onkeydown = event => event.key === "Escape" && settle();
  onSubmit(box.form, async () => await act("link", { player: number, text: box.value }, `Set the link of ${name}.`) && settle());
}

function showPlayers(status) {
  byId("nobody").hidden = Boolean(status.players);
  options(byId("point"), status.points, (_, index) => index);
  list(byId("players"), "player", status.players, p => `${p.number} ${p.name}`, (row, p) => {
    row.classList.toggle("followed", p.number === status.chart.follow);
    put(row, ".name bdi", p.name);
    put(row, ".about", p.silence > 2 ? `silent for ${p.silence.toFixed(0)} s` : p.bot ? "bot" : p.address, p.silence > 2);
    put(row, ".in", p.in || "Space");
    const figure = (value, unit, scale = 1) => value === null ? "–" : (value * scale).toFixed(0) + unit;
    put(row, ".trip", figure(p.round_trip_ms, " ms"), p.cause === "network");
    put(row, ".loss", figure(p.loss, "%", 100), p.cause === "network");
    put(row, ".rate", figure(p.frame_rate, ""), p.cause === "client");
    put(row, ".error", figure(p.visible_error_mm, " mm"));
    put(row, ".cause", p.cause || (p.frame_rate === null ? "–" : "none"), Boolean(p.cause));
    row.querySelector(".cause").title = p.what;
    showConditions(row.querySelector(".conditions"), p.link);
  }, (row, p) => {
    const player = p.number;
    setUpConditions(row.querySelector(".conditions"), p);
    row.querySelector(".name").onclick = () => view.follow = player;
    onClick(row.querySelector(".bring"), () => act("bring", { player, point: Number(byId("point").value) }, `Brought ${p.name}.`));
    onClick(row.querySelector(".kick"), () => act("kick", { player }, `Kicked ${p.name}, who can come back with the invite.`));
    onClick(row.querySelector(".ban"), () => confirm(`Ban ${p.name}, and their address where that is their own?`) && act("ban", { player, address: true }));
  });
  const banned = ban => `Banned: ${ban.name}${ban.network ? `, and ${ban.network}` : ", but not their address"}`;
  list(byId("bans"), "item", status.bans, JSON.stringify, (row, ban) => put(row, "bdi", banned(ban)), (row, ban) => {
    row.querySelector("button").textContent = "Lift";
    onClick(row.querySelector("button"), () => act("unban", { ban }, "Lifted the ban."));
  });
}

function showTick({ stats, period_ms }) {
  byId("tick").textContent = `p50 ${stats.tick_ms.p50.toFixed(2)} ms · p99 ${stats.tick_ms.p99.toFixed(2)} ms · of ${period_ms.toFixed(1)} ms`;
  const total = stats.systems.reduce((sum, system) => sum + system.mean_us, 1e-9);
  const slowest = [...stats.systems].sort((a, b) => b.mean_us - a.mean_us).slice(0, 10);
  list(byId("systems"), "system", slowest, system => system.name, (row, system) => {
    put(row, ".name", system.name);
    put(row, ".time", `${system.mean_us.toFixed(0)} µs`);
    row.querySelector("meter").value = system.mean_us / total;
  });
  list(byId("plugins"), "item", stats.plugins, plugin => plugin.name, (row, plugin) => {
    put(row, "bdi", `Plugin ${plugin.name} ${plugin.version} ${plugin.cause ?? ""}`, Boolean(plugin.cause));
  }, (row, plugin) => {
    row.querySelector("button").textContent = "Unload";
    onClick(row.querySelector("button"), () => act("unload", { text: plugin.name }, `Unloaded ${plugin.name}.`));
  });
}

function showLog(entries) {
  const log = byId("log"), atEnd = log.scrollTop + log.clientHeight > log.scrollHeight - 8;
  const part = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  for (const entry of entries ?? []) {
    const line = Object.assign(document.createElement("li"), { className: entry.level === "INFO" ? "" : "bad" });
    line.append(part("time", new Date(entry.time).toTimeString().slice(0, 9)), part("bdi", entry.message));
    for (const [key, value] of entry.details ?? []) if (value) line.append(part("i", ` ${key} `), part("bdi", value));
    log.append(line);
    view.log = entry.number;
  }
  while (log.children.length > 500) log.firstChild.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

function showReports({ reports, folder }) {
  byId("no-reports").hidden = Boolean(reports);
  byId("folder").textContent = folder ? `kept in ${folder}` : "refused, with --reports off";
  list(byId("reports"), "report", reports?.toReversed(), report => report.file, () => {}, (row, report) => {
    const fetched = async part => URL.createObjectURL(await (await call(`reports/${report.file}${part}`)).blob());
    put(row, "bdi", report.from);
    const when = new Date(report.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    put(row, "small", `${when} · ${(report.size / 1e6).toFixed(1)} MB`);
    put(row, "q", report.note || "No note");
    const showPicture = src => {
      row.querySelector("img").src = src;
      Object.assign(row.querySelector(".picture"), { hidden: false, onclick: () => enlarge(src, `${report.from} · ${when}`, report.note) });
    };
    if (report.screenshot) fetched("/screenshot").then(showPicture, () => {});
    row.querySelector(".download").onclick = () => fetched("").then(
      href => Object.assign(document.createElement("a"), { href, download: report.file }).click(), error => tell(sentence(error.message), true));
  });
}

function enlarge(src, heading, note) {
  const dialog = byId("enlarged");
  dialog.querySelector("img").src = src;
  put(dialog, "b", heading);
  put(dialog, "bdi", note);
  dialog.onclick = () => dialog.close();
  dialog.showModal();
}

function show(status) {
  const count = status.players?.length ?? 0, minutes = Math.floor(status.seconds / 60);
  const saved = status.saved_at ? `saved ${Math.max((Date.now() - new Date(status.saved_at)) / 1000, 0).toFixed(0)} s ago` : "not saved yet";
  document.title = byId("title").textContent = `${status.scenario} · ${status.game} console`;
  byId("facts").textContent = [
    count === 1 ? "1 player" : `${count} players`, `${status.stats.entities} entities`,
    `running for ${minutes}:${String(Math.floor(status.seconds % 60)).padStart(2, "0")}`,
    status.lasting ? saved : "not saved: see --state", ...status.recording ? ["recording"] : [],
  ].join(" · ");
  document.querySelector("main").hidden = false;
  for (const id of ["invite", "link"]) if (byId(id).value !== status[id]) byId(id).value = status[id];
  byId("browsers").hidden = !status.link;
  options(byId("scenarios"), status.scenarios, name => name);
  showPlayers(status);
  showTunables(status.tunables, { call, list, put, tell });
  showTick(status);
  showLog(status.log);
  showReports(status);
  drawMap(byId("map"), status.chart, view.radius);
}

let heardAt;
async function poll() {
  const patience = 4000; // ms, a little longer than the server waits for a tick that has stalled
  let trouble, down = false;
  try {
    const status = await (await call("status?" + new URLSearchParams(view), { signal: AbortSignal.timeout(patience) })).json();
    trouble = status.save_problem && sentence(`the world is not being saved: ${status.save_problem}`);
    if (status.stats.ticks < lastTicks) view.log = 0; // another process has taken over, with a log of its own
    lastTicks = status.stats.ticks;
    heardAt = new Date();
    show(status);
  } catch (error) {
    down = true;
    trouble = sentence(error.message) + (heardAt ? ` This page shows how things stood at ${heardAt.toLocaleTimeString()}.` : "");
    if (heardAt) document.title = `Down · ${byId("title").textContent}`;
  }
  document.body.classList.toggle("down", down);
  const banner = byId("trouble");
  banner.hidden = !trouble;
  if (trouble && banner.textContent !== trouble) banner.textContent = trouble; // a screen reader says each change
  setTimeout(poll, document.hidden ? 2000 : 250);
}

const zoom = factor => view.radius = Math.round(Math.min(Math.max(view.radius * factor, 5), 1e9));
byId("closer").onclick = () => zoom(1 / 2);
byId("farther").onclick = () => zoom(2);
for (const button of document.querySelectorAll("[data-copy]")) {
  button.onclick = () => {
    byId(button.dataset.copy).select();
    navigator.clipboard?.writeText(byId(button.dataset.copy).value).then(() => tell("Copied."));
  };
}
onSubmit(byId("say"), async () => {
  const box = byId("message"), text = box.value;
  if (await act("say", { text }, "Sent.") && box.value.startsWith(text)) box.value = box.value.slice(text.length);
});
onSubmit(byId("bring"), () => act("bring", { point: Number(byId("point").value) }, "Brought everyone."));
const mayEndWorld = () => confirm("End this world for everyone, and start a new one?");
onSubmit(byId("change"), () => {
  const text = byId("scenario").value.trim();
  return (!text || mayEndWorld()) && act("scenario", { text }, "Started a new world."); // the server refuses a blank one
});
byId("restart").onclick = () => mayEndWorld() && act("restart", {}, "Started the world again.");
byId("new-invite").onclick = () => confirm("Void the invite, and make a new one?") && act("invite", {}, "Made a new invite.");
poll();
