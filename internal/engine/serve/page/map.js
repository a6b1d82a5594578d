// Draws the console's map: outlines in metres from the followed player, with y up.
const colours = { ground: "#009e73", carrier: "#a0aabd", fixed: "#5d6879", loose: "#e69f00" };

function distance(metres) {
  const units = [[9.4607e15, "ly"], [1.496e11, "AU"], [1000, "km"]];
  const [size, name] = units.find(([size]) => metres >= size) ?? [1, "m"];
  return `${Number((metres / size).toPrecision(3))} ${name}`;
}

const lineHeight = 14;

// freeSpot returns where a label covers no other: just above its mark, or for a player the nearest free spot on the map.
function freeSpot({ x, y, size, player }, labels, width, height) {
  const gap = 8, footing = 34; // between names, and for the scale
  const clampLeft = left => Math.min(Math.max(left, 4), width - size - 4);
  const centred = clampLeft(x - size / 2), firstBase = y < 30 ? y + 18 : y - 12;
  const rows = player ? Math.ceil(height / lineHeight) : 0;
  let best;
  for (let row = -rows; row <= rows; row++) {
    const base = firstBase + row * lineHeight;
    if (row !== 0 && (base < lineHeight || base > height - footing || Math.abs(base - 4 - y) < 10)) continue;
    const beside = labels.filter(other => Math.abs(other.base - base) < lineHeight);
    const lefts = player ? [centred, ...beside.flatMap(other => [other.left - size - gap, other.left + other.size + gap])] : [centred];
    for (const left of lefts.map(clampLeft)) {
      const cost = Math.hypot(left - centred, base - firstBase) + (base > y ? 2 * lineHeight : 0);
      const covers = other => left < other.left + other.size + gap - 1 && other.left < left + size + gap - 1;
      if (!(best?.cost <= cost) && !beside.some(covers)) best = { left, base, cost };
    }
  }
  return best;
}

// A name that had to move is tied to its dot by a thread.
function drawPlayer(pen, { x, y, left, base, size, cost, colour }) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, 4, 0, 2 * Math.PI);
  pen.fill();
  if (!cost) return;
  pen.strokeStyle = "#a0aabd55";
  pen.lineWidth = 1;
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(Math.min(Math.max(x, left), left + size), base - 4);
  pen.stroke();
}

export function drawMap(canvas, chart, radius) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const scale = Math.hypot(width, height) / 2 / radius;
  const place = ([x, y]) => [width / 2 + x * scale, height / 2 - y * scale];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.lineCap = pen.lineJoin = "round";

  for (const outline of chart.outlines ?? []) {
    pen.strokeStyle = pen.fillStyle = colours[outline.sort];
    pen.lineWidth = Math.max(2 * (outline.radius ?? 0) * scale, outline.open ? 2 : 1);
    pen.beginPath();
    for (const point of [outline.points[0], ...outline.points]) pen.lineTo(...place(point));
    if (outline.points.length === 1) pen.lineTo(place(outline.points[0])[0] + 0.01, place(outline.points[0])[1]);
    if (!outline.open) pen.fill();
    pen.stroke();
  }

  // Players are named first, so that a place gives way to them.
  const rank = mark => mark.player === chart.follow ? 0 : mark.player ? 1 : 2;
  const labels = [];
  for (const mark of (chart.marks ?? []).toSorted((a, b) => rank(a) - rank(b))) {
    // A player beyond the edge is shown on it, with their distance.
    const beyond = Math.max(Math.abs(mark.at[0]) * scale / (width / 2 - 10), Math.abs(mark.at[1]) * scale / (height / 2 - 10), 1);
    if (beyond > 1 && !mark.player) continue;
    const [x, y] = place(mark.at.map(part => part / beyond));
    const text = beyond > 1 ? `${mark.name}, ${distance(Math.hypot(...mark.at))}` : mark.name;
    const label = { x, y, text, size: pen.measureText(text).width, colour: ["#56b4e9", "#e9edf4", "#a0aabd"][rank(mark)], player: mark.player };
    const spot = freeSpot(label, labels, width, height);
    if (spot || mark.player) labels.push({ ...label, ...spot });
  }
  for (const label of labels) if (label.player) drawPlayer(pen, label);
  pen.strokeStyle = "#0c111d";
  pen.lineWidth = 4;
  for (const { text, left, base, colour } of labels.filter(label => label.base)) {
    pen.fillStyle = colour;
    pen.strokeText(text, left, base);
    pen.fillText(text, left, base);
  }
  const unnamed = labels.filter(label => !label.base).length;

  pen.fillStyle = "#a0aabd";
  if (!chart.follow) {
    pen.fillText("The map follows a player, once there is one.", 12, 22);
    return;
  }
  const bar = 10 ** Math.floor(Math.log10(radius / 2));
  pen.fillRect(12, height - 12, bar * scale, 2);
  pen.fillText(distance(bar) + (chart.cut ? " (not all is drawn)" : "") + (unnamed ? `, and no room for ${unnamed} names` : ""), 12, height - 18);
}
