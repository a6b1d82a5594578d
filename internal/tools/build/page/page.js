// Loads the client, asks for a name, and says in plain words what went wrong.
// The client reaches the page through globalThis.orrery.

const [cover, card, entry, nameField, problem, button, progress, status, typing] =
  ["cover", "card", "entry", "name", "problem", "join", "progress", "status", "typing"].map((id) => document.getElementById(id));

let stopped = false;
let lastPanic = "";

// Storage throws where the user has turned it off. The game is playable without it.
function recall(key) {
  try {
    return localStorage.getItem(`orrery.${key}`) ?? "";
  } catch {
    return "";
  }
}

function keep(key, value) {
  try {
    localStorage.setItem(`orrery.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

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

// While the game has a text field, a real one takes the keys, so that pasting, input methods and a phone's keyboard work.
const typist = {
  composing: false,
  type(x, y) {
    if (document.activeElement !== typing) {
      Object.assign(typing.style, { left: `${x / devicePixelRatio}px`, top: `${y / devicePixelRatio}px` });
      typing.focus({ preventScroll: true });
    }
    if (typist.composing) return { typed: "", composing: typing.value };
    const typed = typing.value;
    if (typed) typing.value = "";
    return { typed, composing: "" };
  },
  stopTyping() {
    if (document.activeElement === typing) canvas().focus();
  },
};

function routeKeys() {
  typing.addEventListener("compositionstart", () => (typist.composing = true));
  typing.addEventListener("compositionend", () => (typist.composing = false));
  for (const type of ["keydown", "keyup"]) {
    typing.addEventListener(type, (event) => {
      const { key, code, repeat } = event;
      if (event.isComposing || type === "keydown" && !/^(Enter|Escape|Tab|Backspace|Delete|Arrow.*|F\d+)$/.test(key)) return;
      if (key === "Backspace" && typing.value) return;
      event.preventDefault();
      // The canvas takes the focus with each key, and lets go of its keys when it loses that.
      canvas().dispatchEvent(new KeyboardEvent(type, { key, code, repeat }));
      typing.focus({ preventScroll: true });
      if (repeat) for (const again of ["keyup", "keydown"]) canvas().dispatchEvent(new KeyboardEvent(again, { key, code }));
    });
  }
  // The canvas swallows every key. These stay the browser's: reload, the address bar, zoom and the developer tools.
  addEventListener("keydown", (event) => {
    const command = event.ctrlKey && !event.altKey || event.metaKey;
    if (event.key === "F12" || command && (/^([rlij0=+-]|F5)$/i.test(event.key) || event.code === "KeyR")) event.stopPropagation();
  }, { capture: true });
}

// A secret leads a player back to their place. A tab takes one of its name's out of the store, and puts it back
// when it goes. So a reload or a later visit is the same player, and a second tab is another.
function takeSecret(name) {
  const key = `secrets.${name}`;
  const stored = () => recall(key).split(" ").filter((other) => other && other !== secret);
  const fresh = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  // A tab that the browser discards gets no chance to put its secret back.
  const secret = document.wasDiscarded && history.state || recall(key).split(" ")[0] || fresh();
  const take = () => keep(key, stored().join(" "));
  take();
  history.replaceState(secret, "");
  addEventListener("pagehide", () => keep(key, [secret, ...stored()].join(" ")));
  addEventListener("pageshow", take);
  return secret;
}

function host(name) {
  return {
    name,
    secret: takeSecret(name),
    token: location.hash.slice(1),
    socket: new URL("play", location.href).href.replace(/^http/, "ws"),
    touch: matchMedia("(pointer: coarse)").matches,
    type: typist.type,
    stopTyping: typist.stopTyping,
    recall,
    keep,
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
    fail: (cause) => stop(sentence(cause)),
  };
}

async function play(program, name) {
  nameField.disabled = button.disabled = true;
  const compiled = await program;
  if (!compiled) return;
  status.textContent = "Joining";
  globalThis.orrery = host(name);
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

function start() {
  // A new link to the same server differs only after the #, which loads nothing by itself.
  addEventListener("hashchange", () => location.reload());
  const why = obstacle();
  if (why) return stop(why, false);

  const program = download().catch((error) => stop(`The game could not be loaded (${error.message}). Is the server still running?`));
  card.addEventListener("submit", (event) => {
    event.preventDefault();
    if (stopped) return location.reload();
    keep("name", nameField.value.trim());
    play(program, nameField.value.trim());
  });
  nameField.value = recall("name");
}

start();
