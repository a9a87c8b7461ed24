// Steps through the battles in a report. Every text is set as text, never as markup.
"use strict";

/** @type {(name: string, attributes: Record<string, any>, text?: string) => SVGElement} */
function svgElement(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

/** @type {(battle: { names: string[], grid: number[] }, token: any[]) => SVGElement} */
function drawToken({ names, grid }, [name, side, column, row, facing, strength, routed]) {
  const [left, top, size, rise, shift] = grid;
  const [x, y] = [left + column * size + (row % 2) * shift, top + row * rise];
  const scale = Math.max(size, 3) / 2.6;
  const token = svgElement("g", {
    class: `token side-${side}${routed ? " routed" : ""}`,
    transform: `translate(${x} ${y}) scale(${scale})`,
  });
  token.append(
    svgElement("title", {}, `${names[name]}: ${strength}${routed ? ", routed" : ""}`),
    side === 0
      ? svgElement("circle", { r: 1.15 })
      : svgElement("rect", { x: -1.05, y: -1.05, width: 2.1, height: 2.1 }),
  );
  if (shift > 0)
    token.append(svgElement("path", { class: "nose", d: "M1 -.4 1.5 0 1 .4Z", transform: `rotate(${-60 * facing})` }));
  if (size >= 16) token.append(svgElement("text", {}, strength));
  return token;
}

for (const replay of document.querySelectorAll(".replay")) {
  const part = (selector) => replay.querySelector(selector);
  const battle = JSON.parse(part("script").textContent);
  const [slider, tokens] = [part("input"), part("svg").appendChild(svgElement("g", {}))];
  const show = () => {
    const frame = battle.frames[slider.value];
    tokens.replaceChildren(...frame.tokens.map((token) => drawToken(battle, token)));
    part("output").textContent = frame.round === 0 ? "Deployment" : `${battle.round} ${frame.round}`;
    part(".log").textContent = frame.lines.join("\n") || "The map shows all there is to see.";
  };
  slider.max = battle.frames.length - 1;
  slider.addEventListener("input", show);
  part(".back").addEventListener("click", () => (slider.stepDown(), show()));
  part(".next").addEventListener("click", () => (slider.stepUp(), show()));
  show();
}
