// Stands between the browser and Ebitengine, which reads the pixel ratio once, cuts the canvas's size down to
// whole pixels, does not hear of a cancelled touch, and misses a tap that falls between two drawn frames.
import { isTyping, tapped } from "./typing.js";

// How far a tap may wander, in CSS pixels.
const tapSlack = 10;

const override = (object, name, get) => Object.defineProperty(object, name, { get, configurable: true });

// adoptCanvas takes the pixel ratio that Ebitengine has read, and returns what the client calls.
export function adoptCanvas(firstRatio) {
  const canvas = document.querySelector("canvas");
  const devicePoint = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    return { x: (clientX - box.left) * devicePixelRatio, y: (clientY - box.top) * devicePixelRatio };
  };
  const followRatio = fitDisplay(canvas, firstRatio);
  for (const type of ["mousedown", "mouseup", "mousemove"]) {
    addEventListener(type, (event) => {
      if (event.target !== canvas) return;
      const { x, y } = devicePoint(event);
      override(event, "clientX", () => x / firstRatio);
      override(event, "clientY", () => y / firstRatio);
    }, { capture: true });
  }
  const touches = followTouches(canvas, firstRatio, devicePoint);
  return {
    setKeyboardSpots: touches.setKeyboardSpots,
    // drawn is called after each drawn frame, and returns the ids of the touches that have been cancelled.
    drawn() {
      followRatio();
      return touches.drawn();
    },
  };
}

// fitDisplay gives the canvas exactly one pixel for each of the display's, at any zoom, in the room that a phone's keyboard leaves.
function fitDisplay(canvas, firstRatio) {
  const resize = () => setTimeout(() => dispatchEvent(new Event("resize")));
  let measured = {};
  try {
    new ResizeObserver(([{ devicePixelContentBoxSize: [size] }]) => {
      measured = { width: size.inlineSize, height: size.blockSize };
      resize();
    }).observe(canvas, { box: "device-pixel-content-box" });
  } catch {
    // Safari cannot say, and rounding will do.
  }
  const pixels = (side) => {
    const estimate = canvas.getBoundingClientRect()[side] * devicePixelRatio;
    return Math.abs(measured[side] - estimate) < 1 ? measured[side] : Math.round(estimate);
  };
  // Ebitengine multiplies these by its ratio. With the quarter, cutting down and rounding give the same.
  override(document.body, "clientWidth", () => (pixels("width") + 0.25) / firstRatio);
  override(document.body, "clientHeight", () => (pixels("height") + 0.25) / firstRatio);

  const avoidKeyboard = () => {
    const { scale, height, offsetTop } = visualViewport;
    const covered = Math.abs(scale - 1) < 0.01 && height < document.documentElement.clientHeight - 1;
    Object.assign(canvas.style, { position: "fixed", top: covered ? `${offsetTop}px` : "0", height: covered ? `${height}px` : "100%" });
  };
  for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, avoidKeyboard);
  avoidKeyboard();

  let ratio = devicePixelRatio;
  return () => { // a window that is moved to another display may keep its size
    if (ratio !== devicePixelRatio) resize();
    ratio = devicePixelRatio;
  };
}

// followTouches shows Ebitengine every finger for at least one drawn frame, however it leaves the glass.
function followTouches(canvas, firstRatio, devicePoint) {
  const fingers = new Map();
  let keyboardSpots = [];
  let touching = false;

  const present = (event) => {
    const list = [...fingers].map(([identifier, { x, y }]) => ({ identifier, clientX: x / firstRatio, clientY: y / firstRatio }));
    return override(event, "targetTouches", () => ({ length: list.length, item: (index) => list[index] }));
  };
  const lift = (finger) => {
    finger.lifted = true;
    const { x, y, from } = finger;
    if (Math.hypot(x - from.x, y - from.y) > tapSlack * devicePixelRatio) return;
    tapped(keyboardSpots.some(([left, top, right, bottom]) => x >= left && x < right && y >= top && y < bottom));
  };
  const follow = (event) => {
    if (event.target !== canvas || !event.changedTouches) return;
    for (const touch of event.changedTouches) {
      const at = devicePoint(touch);
      if (event.type === "touchstart") fingers.set(touch.identifier, { from: at });
      const finger = fingers.get(touch.identifier);
      if (!finger) continue;
      Object.assign(finger, at);
      if (event.type === "touchend") lift(finger);
      if (event.type === "touchcancel") finger.cancelled = true;
      if (finger.lifted && finger.seen) fingers.delete(touch.identifier);
    }
    present(event);
    touching = true;
    setTimeout(() => (touching = false));
  };
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) addEventListener(type, follow, { capture: true, passive: true });
  // The canvas takes the focus with each touch, which would put the keyboard away under the finger.
  canvas.focus = () => touching && isTyping() || HTMLElement.prototype.focus.call(canvas);

  return {
    setKeyboardSpots: (spots) => (keyboardSpots = spots),
    drawn() {
      const cancelled = [], before = fingers.size;
      for (const [identifier, finger] of fingers) {
        finger.seen = true;
        if (finger.cancelled) cancelled.push(identifier);
        if (finger.cancelled || finger.lifted) fingers.delete(identifier);
      }
      if (fingers.size < before) queueMicrotask(() => canvas.dispatchEvent(present(new Event("touchmove"))));
      return cancelled;
    },
  };
}
