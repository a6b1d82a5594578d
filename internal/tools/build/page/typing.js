// While the game has a text field, a real one takes the keys, so that pasting, input methods and a phone's keyboard work.

const field = document.getElementById("typing");
const canvas = () => document.querySelector("canvas");

// A tap takes the game this many drawn frames to turn into a field with the focus.
const framesToOpen = 5;

let composing = false;
let framesToWait = 0;

export const isTyping = () => document.activeElement === field;

// type is called in each drawn frame in which the game has a field, with its caret in device pixels.
export function type(x, y) {
  framesToWait = 0;
  if (!isTyping()) {
    Object.assign(field.style, { left: `${x / devicePixelRatio}px`, top: `${y / devicePixelRatio}px` });
    field.focus({ preventScroll: true });
  }
  if (composing) return { typed: "", composing: field.value };
  const typed = field.value;
  if (typed) field.value = "";
  return { typed, composing: "" };
}

// stopTyping is called in each other one.
export function stopTyping() {
  if (framesToWait > 0) {
    framesToWait--;
  } else if (isTyping()) {
    field.value = "";
    canvas().focus();
  }
}

// tapped is called inside the gesture, since WebKit raises the keyboard at no other time, and only for a focus that is new.
// Losing the focus also settles the word that a phone's keyboard is composing, so that a tap on Send sends it.
export function tapped(onText) {
  if (!onText && !composing) return;
  field.blur();
  field.focus({ preventScroll: true });
  if (onText) framesToWait = framesToOpen;
}

export function routeKeys() {
  field.addEventListener("compositionstart", () => (composing = true));
  field.addEventListener("compositionend", () => (composing = false));
  for (const type of ["keydown", "keyup"]) {
    field.addEventListener(type, (event) => {
      const { key, repeat } = event;
      const code = event.code || key; // a phone's keys have no place
      if (event.isComposing || type === "keydown" && !/^(Enter|Escape|Tab|Backspace|Delete|Home|End|Arrow.*|F\d+)$/.test(key)) return;
      if (key === "Backspace" && field.value) return;
      event.preventDefault();
      // The canvas takes the focus with each key, and lets go of its keys when it loses that.
      canvas().dispatchEvent(new KeyboardEvent(type, { key, code, repeat }));
      field.focus({ preventScroll: true });
      if (repeat) for (const again of ["keyup", "keydown"]) canvas().dispatchEvent(new KeyboardEvent(again, { key, code }));
    });
  }
  // The canvas swallows every key. These stay the browser's: reload, the address bar, zoom and the developer tools.
  addEventListener("keydown", (event) => {
    const command = event.ctrlKey && !event.altKey || event.metaKey;
    if (event.key === "F12" || command && (/^([rlij0=+-]|F5)$/i.test(event.key) || event.code === "KeyR")) event.stopPropagation();
  }, { capture: true });
}
