// Pack boxes around a centre without overlap. The same boxes always give the same layout.

const TURN = 5; // between the spiral's rings
const STEP = 6; // along it
const GOLDEN_ANGLE = 2.39996;

/** Give each {width, height}, in order, the free {x, y} nearest the centre of an ellipse of this aspect. */
export function pack(boxes, aspect) {
  const placed = [];
  for (const [rank, box] of boxes.entries()) {
    for (let angle = 0; ;) {
      const radius = (TURN * angle) / (2 * Math.PI);
      const direction = angle + rank * GOLDEN_ANGLE;
      const spot = {
        x: radius * Math.cos(direction) * aspect - box.width / 2,
        y: radius * Math.sin(direction) - box.height / 2,
        width: box.width,
        height: box.height,
      };
      if (!placed.some((other) => overlap(spot, other))) {
        placed.push({ ...box, ...spot });
        break;
      }
      angle += STEP / Math.max(radius, STEP);
    }
  }
  return placed;
}

export function bounds(boxes) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) - y;
  return { x, y, width, height };
}

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
