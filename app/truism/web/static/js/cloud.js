// The tag cloud: size is weight, colour is facet, and italics mark what the model alone says.

import { svg } from "./dom.js";
import { bounds, pack } from "./pack.js";
import { count } from "./parts.js";

export const NARROW = matchMedia("(max-width: 640px)");
const SHAPES = {
  wide: { width: 540, height: 300, aspect: 1.75, smallest: 19, largest: 84 },
  narrow: { width: 280, height: 240, aspect: 0.62, smallest: 15, largest: 48 },
};
const FAMILY = getComputedStyle(document.documentElement).getPropertyValue("--serif");
const ruler = document.createElement("canvas").getContext("2d");

export const provenance = (property) =>
  property.support
    ? `seen ${count(property.count, "time")} in ${count(property.support, "pattern")}`
    : "from the model alone";

export function drawCloud(properties, href) {
  const shape = NARROW.matches ? SHAPES.narrow : SHAPES.wide;
  const weights = properties.map(({ weight }) => weight);
  const most = Math.max(...weights);
  const least = Math.min(...weights, most / 2); // weights that are nearly equal look nearly equal
  const size = (weight) => {
    const share = (weight - least) / (most - least);
    return shape.smallest + (shape.largest - shape.smallest) * share ** 1.4;
  };
  const words = pack(
    properties.map((property) => measure(property, size(property.weight))),
    shape.aspect,
  );

  // The cloud is scaled to fit, but a few words grow only so far: the frame is never smaller than the shape.
  const used = bounds(words);
  const [width, height] = [Math.max(used.width, shape.width), Math.max(used.height, shape.height)];
  const viewBox = [used.x + (used.width - width) / 2, used.y + (used.height - height) / 2, width, height];
  return svg(
    "svg",
    // The ranked list says the same to screen readers and keyboards.
    { class: "cloud", viewBox: viewBox.map(round).join(" "), "font-family": FAMILY, "aria-hidden": true },
    words.map((word, rank) => drawWord(word, rank, href(word.property))),
  );
}

function measure(property, size) {
  const font = {
    "font-style": property.support ? "normal" : "italic",
    "font-weight": property.support ? 700 : 400,
  };
  ruler.font = `${font["font-style"]} ${font["font-weight"]} ${size}px ${FAMILY}`;
  const ink = ruler.measureText(property.text);
  const [side, above] = [5 + size * 0.06, 3.5 + size * 0.02];
  const origin = [side + ink.actualBoundingBoxLeft, above + ink.actualBoundingBoxAscent];
  return {
    property,
    font: { ...font, "font-size": round(size) },
    length: ink.width,
    origin,
    width: origin[0] + ink.actualBoundingBoxRight + side,
    height: origin[1] + ink.actualBoundingBoxDescent + above,
  };
}

function drawWord({ property, font, length, origin, x, y, width, height }, rank, href) {
  const { text, facet, weight } = property;
  return svg(
    "a",
    { href, tabindex: -1, "data-word": text, "data-facet": facet, "--rank": rank },
    svg("title", {}, `${text}: weight ${weight.toFixed(2)}, ${provenance(property)}`),
    svg("rect", { x, y, width, height, rx: 6 }),
    // textLength keeps the packing when a saved cloud is opened with other fonts.
    svg(
      "text",
      {
        x: round(x + origin[0]),
        y: round(y + origin[1]),
        textLength: round(length),
        lengthAdjust: "spacingAndGlyphs",
        ...font,
      },
      text,
    ),
  );
}

const round = (value) => Math.round(value * 10) / 10;
