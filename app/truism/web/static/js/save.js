// Save a cloud as an SVG file that needs no stylesheet.

import { html, svg } from "./dom.js";

const MARGIN = 24;

export function saveCloud(cloud, title) {
  const box = cloud.viewBox.baseVal;
  const frame = {
    x: box.x - MARGIN,
    y: box.y - MARGIN,
    width: box.width + 2 * MARGIN,
    height: box.height + 2 * MARGIN,
  };
  const words = [...cloud.querySelectorAll("text")].map((word) => {
    const copy = word.cloneNode(true);
    copy.setAttribute("fill", getComputedStyle(word).fill);
    return copy;
  });
  const picture = svg(
    "svg",
    { viewBox: Object.values(frame).join(" "), "font-family": cloud.getAttribute("font-family") },
    svg("title", {}, title),
    svg("rect", { ...frame, fill: getComputedStyle(cloud.closest(".card")).backgroundColor }),
    words,
  );
  const href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  html("a", { href, download: `${title.replaceAll(" ", "-")}.svg` }).click();
}
