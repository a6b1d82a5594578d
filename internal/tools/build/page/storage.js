// What the page keeps in the browser: settings, and the secrets that lead players back to their entities.

// Storage throws where the user has turned it off. The game is playable without it.
function shelf(storage) {
  return {
    recall(key) {
      try {
        return globalThis[storage].getItem(`orrery.${key}`) ?? "";
      } catch {
        return "";
      }
    },
    // An empty value takes the key away.
    keep(key, value) {
      try {
        if (value) globalThis[storage].setItem(`orrery.${key}`, value);
        else globalThis[storage].removeItem(`orrery.${key}`);
        return true;
      } catch {
        return false;
      }
    },
  };
}

// What all tabs share, and what is this tab's own. That outlasts a reload, and is copied into a duplicate.
export const browser = shelf("localStorage"), tab = shelf("sessionStorage");

// Each name has a list of secrets, one for each tab that has played under it at once. A secret stays in its list
// while it is in use, since a phone ends the browser without a word. A tab marks its secret as open. A mark that
// no tab answers for was left by one that was ended.
const secretsOf = (name) => browser.recall(`secrets.${name}`).split(" ").filter(Boolean);
const mark = (secret, open) => browser.keep(`open.${secret}`, open ? "yes" : "");

// A tab that draws a frame a second still answers in this time, in ms.
const answerTime = 3000;

const channel = new BroadcastChannel("orrery.secrets");
let held = "";
channel.addEventListener("message", ({ data }) => {
  if (held && data.asked === held) channel.postMessage({ held });
});
addEventListener("pagehide", () => held && mark(held, false));
addEventListener("pageshow", () => held && mark(held, true));

function heldElsewhere(secret) {
  if (!browser.recall(`open.${secret}`)) return false;
  return new Promise((answer) => {
    channel.addEventListener("message", ({ data }) => data.held === secret && answer(true));
    channel.postMessage({ asked: secret });
    setTimeout(() => answer(false), answerTime);
  });
}

function hold(secret) {
  if (held) mark(held, false);
  held = secret;
  mark(held, true);
  tab.keep("secret", held);
}

// A reloaded tab holds its secret again at once, so that no other takes it while this one shows the form.
const resumed = (async (secret) => {
  if (secret && !await heldElsewhere(secret)) hold(secret);
})(tab.recall("secret"));

// takeSecret returns this tab's own, unless the name is another player's, whose tab has closed.
export async function takeSecret(name) {
  await resumed;
  const listed = secretsOf(name);
  if (!held || !listed.includes(held)) {
    const busy = await Promise.all(listed.map(heldElsewhere));
    const free = listed.find((_, index) => !busy[index]);
    if (free) {
      hold(free);
      tab.keep("name", name);
    } else if (!held) {
      hold(crypto.getRandomValues(new Uint32Array(4)).join("-"));
      tab.keep("name", name);
    }
  }
  rename(name);
  return held;
}

// rename files this tab's secret under a name, and takes it from under the last.
export function rename(name) {
  const others = (name) => secretsOf(name).filter((secret) => secret !== held);
  const last = tab.recall("name");
  if (last !== name) browser.keep(`secrets.${last}`, others(last).join(" "));
  if (!secretsOf(name).includes(held)) browser.keep(`secrets.${name}`, [...others(name), held].join(" "));
  tab.keep("name", name);
  browser.keep("name", name);
}
