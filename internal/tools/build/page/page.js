// Loads the client, asks for a name, and says in plain words what went wrong.
// The client reaches the page through globalThis.orrery.
import { adoptCanvas } from "./canvas.js";
import { browser, rename, tab, takeSecret } from "./storage.js";
import { routeKeys, stopTyping, type } from "./typing.js";

const [cover, card, entry, nameField, problem, button, progress, status] =
  ["cover", "card", "entry", "name", "problem", "join", "progress", "status"].map((id) => document.getElementById(id));

let stopped = false;
let lastPanic = "";

// Only the first cause is shown. The client starts once in a page, so trying again loads the page anew.
function stop(message, canRetry = true) {
  if (stopped) return;
  stopped = true;
  problem.textContent = message;
  cover.hidden = problem.hidden = false;
  entry.hidden = progress.hidden = nameField.disabled = true;
  status.textContent = "";
  button.textContent = "Try again";
  button.hidden = !canRetry;
  button.disabled = false;
  button.focus();
}

function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}

function obstacle() {
  if (location.protocol === "file:") return "This page is opened through a server: start one with --web, and follow the link that it prints.";
  if (location.hash.length < 2) return "This link is incomplete. Open the whole link that the host sent you, with the part after the #.";
  if (!globalThis.WebAssembly) return "This browser has no WebAssembly, which the game needs.";
  const graphics = document.createElement("canvas").getContext("webgl2");
  if (!graphics) return "This browser has no WebGL 2, which the game needs. Turn on hardware acceleration, or use the desktop client.";
  graphics.getExtension("WEBGL_lose_context")?.loseContext();
  return "";
}

async function download() {
  const response = await fetch("client.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const total = Number(response.headers.get("X-Unpacked-Length"));
  let received = 0;
  const counted = response.body.pipeThrough(new TransformStream({
    transform(chunk, out) {
      received += chunk.length;
      if (total) progress.value = received / total;
      if (!stopped) status.textContent = total ? `Loading, ${Math.floor(100 * progress.value)}%` : "Loading";
      out.enqueue(chunk);
    },
  }));
  const program = await WebAssembly.compileStreaming(new Response(counted, { headers: { "Content-Type": "application/wasm" } }));
  status.textContent = "Ready";
  return program;
}

const canvas = () => document.querySelector("canvas");

function host(name, secret) {
  return {
    name,
    secret,
    token: location.hash.slice(1),
    socket: new URL("play", location.href).href.replace(/^http/, "ws"),
    touch: matchMedia("(pointer: coarse)").matches,
    adoptCanvas,
    type,
    stopTyping,
    recall: browser.recall,
    keep: browser.keep,
    rename,
    startPlugin: (...details) => import("./plugin.js").then((sandbox) => sandbox.startPlugin(...details)),
    offer(fileName, bytes) {
      const link = Object.assign(document.createElement("a"), { download: fileName, href: URL.createObjectURL(new Blob([bytes])) });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    },
    uncover() {
      cover.hidden = true;
      canvas().focus();
    },
    announce: (cause) => (document.getElementById("disconnected").textContent = cause),
    fail: (cause) => stop(sentence(cause)),
  };
}

async function play(program, name) {
  nameField.disabled = button.disabled = true;
  problem.hidden = true;
  const [compiled, secret] = await Promise.all([program, takeSecret(name)]);
  if (!compiled) return;
  status.textContent = "Joining";
  globalThis.orrery = host(name, secret);
  routeKeys();
  // The whole page fills the screen, or the field for text could not have the focus. The client notices a refusal.
  HTMLCanvasElement.prototype.requestFullscreen = () => document.documentElement.requestFullscreen?.().catch(() => {});
  // Go writes a panic to the console, where a player does not look.
  const write = globalThis.fs.writeSync;
  globalThis.fs.writeSync = function (descriptor, bytes) {
    if (descriptor === 2) lastPanic = (lastPanic + new TextDecoder().decode(bytes)).match(/(panic|fatal error): [^]*/)?.[0] ?? "";
    return write.call(this, descriptor, bytes);
  };
  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(compiled, go.importObject));
  } catch (error) {
    lastPanic ||= error.message;
  }
  stop(`The game has stopped${lastPanic ? `: ${lastPanic.split("\n")[0]}` : "."}`);
}

// Ebitengine loads the page anew when its WebGL context is lost. The new page says why the game has gone.
function explainLostGraphics() {
  addEventListener("webglcontextlost", () => tab.keep("lost-graphics", "yes"), { capture: true });
  if (!tab.recall("lost-graphics")) return;
  tab.keep("lost-graphics", "");
  problem.hidden = false;
  problem.textContent = "The browser took the game's graphics away (WebGL context lost). It does that when memory is short, " +
    "or the graphics driver restarts. Join again to go on where you were. Closing other tabs may help.";
}

function start() {
  // A new link to the same server differs only after the #, which loads nothing by itself.
  addEventListener("hashchange", () => location.reload());
  const why = obstacle();
  if (why) return stop(why, false);

  const program = download().catch((error) => stop(`The game could not be loaded (${error.message}). Is the server still running?`));
  card.addEventListener("submit", (event) => {
    event.preventDefault();
    if (stopped) return location.reload();
    play(program, nameField.value.trim());
  });
  nameField.value = tab.recall("name") || browser.recall("name");
  explainLostGraphics();
}

start();
