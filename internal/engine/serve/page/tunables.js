// The sliders of the game's tunables. The console lends its ways to call the server, fill a list and tell the host.

// A slider that has just been moved is left alone for this long, in ms, until the server's answers have caught up.
const settling = 800;

export function showTunables(tunables, { call, list, put, tell }) {
  const section = document.getElementById("tuning");
  const complain = error => tell(error.message, true);
  section.hidden = !tunables;
  section.querySelector("#save-tunables").onclick = () => call("tunables.toml").then(answer => answer.blob()).then(blob => {
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: "tunables.toml" }).click();
  }, complain);

  list(section.querySelector("#tunables"), "tunable", tunables, tunable => tunable.name, (row, tunable) => {
    const [slider, field] = row.querySelectorAll("input");
    put(row, ".name", tunable.name);
    put(row, ".unit", tunable.unit);
    put(row, ".about", tunable.description);
    row.querySelector("button").disabled = tunable.value === tunable.default;
    if (performance.now() < Number(row.dataset.settled)) return;
    slider.value = tunable.value;
    if (document.activeElement !== field) field.value = tunable.value;
  }, (row, tunable) => {
    const [slider, field] = row.querySelectorAll("input");
    const send = sender(text => call("do/tune", { method: "POST", body: JSON.stringify({ tunable: tunable.name, text }) }).catch(complain));
    const tune = text => {
      row.dataset.settled = performance.now() + settling;
      field.value = text;
      send(text);
    };
    Object.assign(slider, { min: tunable.min, max: tunable.max, step: tunable.step, ariaLabel: tunable.name, oninput: () => tune(slider.value) });
    Object.assign(field, { ariaLabel: `${tunable.name}, from ${tunable.min} to ${tunable.max}`, onchange: () => tune(field.value) });
    Object.assign(row.querySelector("button"), { title: `Back to ${tunable.default} ${tunable.unit}`, onclick: () => tune(String(tunable.default)) });
  });
}

// sender returns a function that posts one text at a time, so that they arrive in order. Of those that wait, only the last is sent.
function sender(post) {
  let waiting = null, busy = false;
  return async text => {
    waiting = text;
    if (busy) return;
    busy = true;
    while (waiting !== null) {
      const next = waiting;
      waiting = null;
      await post(next);
      await new Promise(resume => setTimeout(resume, 100));
    }
    busy = false;
  };
}
