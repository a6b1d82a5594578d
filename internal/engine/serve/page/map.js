// Draws the console's map: outlines in metres from the followed player, with y up.
const colours = { ground: "#009e73", carrier: "#a0aabd", fixed: "#5d6879", loose: "#e69f00" };

function distance(metres) {
  const units = [[9.4607e15, "ly"], [1.496e11, "AU"], [1000, "km"]];
  const [size, name] = units.find(([size]) => metres >= size) ?? [1, "m"];
  return `${Number((metres / size).toPrecision(3))} ${name}`;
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

  const taken = [];
  const marks = [...chart.marks ?? []].sort((a, b) => (b.player === chart.follow) - (a.player === chart.follow));
  for (const mark of marks) {
    // A player beyond the edge is shown on it, with their distance.
    const beyond = Math.max(Math.abs(mark.at[0]) * scale / (width / 2 - 10), Math.abs(mark.at[1]) * scale / (height / 2 - 10), 1);
    if (beyond > 1 && !mark.player) continue;
    const [x, y] = place(mark.at.map(part => part / beyond));
    pen.fillStyle = !mark.player ? "#a0aabd" : mark.player === chart.follow ? "#56b4e9" : "#e9edf4";
    if (mark.player) {
      pen.beginPath();
      pen.arc(x, y, 4, 0, 2 * Math.PI);
      pen.fill();
    }
    const text = beyond > 1 ? `${mark.name}, ${distance(Math.hypot(...mark.at))}` : mark.name;
    const size = pen.measureText(text).width;
    const left = Math.min(Math.max(x - size / 2, 4), width - size - 4), base = y < 30 ? y + 18 : y - 12;
    if (taken.some(([l, b, s]) => left < l + s + 4 && l < left + size + 4 && Math.abs(b - base) < 14)) continue;
    taken.push([left, base, size]);
    pen.strokeStyle = "#0c111d";
    pen.lineWidth = 4;
    pen.strokeText(text, left, base);
    pen.fillText(text, left, base);
  }

  pen.fillStyle = "#a0aabd";
  if (!chart.follow) {
    pen.fillText("The map follows a player, once there is one.", 12, 22);
    return;
  }
  const bar = 10 ** Math.floor(Math.log10(radius / 2));
  pen.fillRect(12, height - 12, bar * scale, 2);
  pen.fillText(distance(bar) + (chart.cut ? " (not all is drawn)" : ""), 12, height - 18);
}
