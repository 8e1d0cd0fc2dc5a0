// Pans and zooms a server-rendered SVG whose coordinates are in feet. A live update may replace it at any time.
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_FACTORS_BY_KEY = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };
const REDRAW_DELAY_MS = 120;
const DRAG_THRESHOLD_PX = 5;
const LABEL_OFFSET_PX = 23; // From a pin to the center of its label.
const AVERAGE_CHARACTER_WIDTH_PX = 6.4;

export function getPosition(element) {
  const { e: x, f: y } = element.transform.baseVal.getItem(0).matrix;
  return { x, y };
}

export class MapViewer extends HTMLElement {
  // The center and scale, as {x, y, feetPerPixel}. Null until the user pans or zooms.
  #userView = null;
  #pointers = new Map();
  #gesture = null;
  // The view that the SVG was last laid out for, and its viewBox.
  #renderedView;
  #viewBox = "";
  #redrawTimer;
  #mutationObserver = new MutationObserver(() => this.svg?.getAttribute("viewBox") !== this.#viewBox && this.redraw());
  #resizeObserver = new ResizeObserver(() => this.redraw());

  constructor() {
    super();
    this.addEventListener("pointerdown", (event) => this.#handlePointerDown(event));
    this.addEventListener("pointermove", (event) => this.#handlePointerMove(event));
    this.addEventListener("pointerup", (event) => this.#handlePointerUp(event));
    this.addEventListener("pointercancel", (event) => this.#handlePointerUp(event));
    this.addEventListener("wheel", (event) => this.#handleWheel(event), { passive: false });
    this.addEventListener("keydown", (event) => this.#handleKeyDown(event));
    this.addEventListener("click", ({ target }) => this.handleButtonClick(target.closest("button")?.dataset ?? {}));
  }

  connectedCallback() {
    this.#mutationObserver.observe(this, { subtree: true, childList: true, attributeFilter: ["viewBox"] });
    this.#resizeObserver.observe(this);
  }

  disconnectedCallback() {
    this.#mutationObserver.disconnect();
    this.#resizeObserver.disconnect();
  }

  get viewport() {
    return this.querySelector(".window");
  }

  get svg() {
    return this.querySelector(".sheet");
  }

  get view() {
    if (this.#userView) return this.#userView;
    const [x, y, width, height] = this.viewport.dataset.bounds.split(" ").map(Number);
    return {
      x: x + width / 2,
      y: y + height / 2,
      feetPerPixel: Math.max(width / this.viewportRect.width, height / this.viewportRect.height),
    };
  }

  // Keeps the current view even if the map's bounds change.
  freezeView() {
    this.#userView = this.view;
  }

  redraw() {
    clearTimeout(this.#redrawTimer);
    this.viewportRect = this.viewport?.getBoundingClientRect();
    if (!this.viewportRect?.width) return;
    this.#renderedView = this.view;
    const { x, y, feetPerPixel } = this.#renderedView;
    const [width, height] = [this.viewportRect.width * feetPerPixel, this.viewportRect.height * feetPerPixel];
    this.#viewBox = `${x - width / 2} ${y - height / 2} ${width} ${height}`;
    this.svg.setAttribute("viewBox", this.#viewBox);
    this.svg.style.setProperty("--feet-per-pixel", feetPerPixel);
    this.#applyViewTransform();
    this.#renderGridAndScale();
    this.#resolveMarkerOverlaps();
  }

  getMapPoint({ clientX, clientY }) {
    const { x, y, feetPerPixel } = this.view;
    const { left, top, width, height } = this.viewportRect;
    return { x: x + (clientX - left - width / 2) * feetPerPixel, y: y + (clientY - top - height / 2) * feetPerPixel };
  }

  snapToGrid({ x, y }) {
    return { x: Math.round(x / 5) * 5, y: Math.round(y / 5) * 5 };
  }

  convertToDisplayUnits(distanceInFeet) {
    return Number((distanceInFeet * this.viewport.dataset.perFoot).toFixed(1));
  }

  // Hooks for subclasses. startDrag returns {move, drop, cancel} if the target is draggable.
  handleTap(_point, _target) {}
  startDrag(_target) {}

  handleButtonClick({ zoom }) {
    if (zoom) this.#zoomView(Number(zoom));
  }

  handleArrowKey([deltaX, deltaY], { shiftKey }) {
    this.#panView(...[deltaX, deltaY].map((sign) => -sign * (shiftKey ? 100 : 20)));
  }

  handleCommandKey(key, target) {
    if (key in ZOOM_FACTORS_BY_KEY) this.#zoomView(ZOOM_FACTORS_BY_KEY[key]);
    else if (key === " " || key === "Enter") this.handleTap(this.view, target);
    else return false;
    return true;
  }

  #isOnMap(target) {
    return this.viewport.contains(target) && !target.closest("button");
  }

  #handleKeyDown(event) {
    const { key, target } = event;
    if (!this.#isOnMap(target) || event.ctrlKey || event.metaKey) return;
    if (key in ARROW_DIRECTIONS) this.handleArrowKey(ARROW_DIRECTIONS[key], event);
    else if (!this.handleCommandKey(key, target)) return;
    event.preventDefault();
  }

  #handlePointerDown(event) {
    if (!this.#isOnMap(event.target) || event.button) return;
    this.viewportRect = this.viewport.getBoundingClientRect();
    this.viewport.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    // A second pointer cancels the drag and starts a pinch.
    this.#gesture?.drag?.cancel();
    this.#gesture = this.#pointers.size > 1 ? { hasMoved: true } : { start: event, target: event.target };
  }

  #handlePointerMove(event) {
    const previousPointer = this.#pointers.get(event.pointerId);
    const gesture = this.#gesture;
    if (!previousPointer || (!gesture.hasMoved && getPointerDistance(event, gesture.start) < DRAG_THRESHOLD_PX)) return;
    if (!gesture.hasMoved) Object.assign(gesture, { hasMoved: true, drag: this.startDrag(gesture.target) });
    const otherPointer = [...this.#pointers.values()].find((pointer) => pointer !== previousPointer);
    this.#pointers.set(event.pointerId, event);
    if (gesture.drag) {
      const [from, to] = [this.getMapPoint(gesture.start), this.getMapPoint(event)];
      return gesture.drag.move(to.x - from.x, to.y - from.y);
    }
    if (otherPointer) {
      const factor = getPointerDistance(event, otherPointer) / getPointerDistance(previousPointer, otherPointer);
      this.#zoomView(factor || 1, this.getMapPoint(otherPointer));
    } else {
      this.#panView(event.clientX - previousPointer.clientX, event.clientY - previousPointer.clientY);
    }
  }

  #handlePointerUp(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    const { hasMoved, drag, target } = this.#gesture;
    this.#gesture = null;
    if (event.type === "pointercancel") drag?.cancel();
    else if (hasMoved) drag?.drop();
    else this.handleTap(this.getMapPoint(event), target);
  }

  #handleWheel(event) {
    if (!this.#isOnMap(event.target)) return;
    event.preventDefault();
    this.viewportRect = this.viewport.getBoundingClientRect();
    this.#zoomView(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), this.getMapPoint(event));
  }

  #panView(deltaX, deltaY) {
    const { x, y, feetPerPixel } = this.view;
    this.#setView({ x: x - deltaX * feetPerPixel, y: y - deltaY * feetPerPixel, feetPerPixel });
  }

  // A factor of 0 resets the view to the map's bounds.
  #zoomView(factor, anchor = this.view) {
    if (!factor) return this.#setView(null);
    const { x, y, feetPerPixel } = this.view;
    const newFeetPerPixel = Math.min(Math.max(feetPerPixel / factor, 0.05), 1_000);
    const scaleRatio = newFeetPerPixel / feetPerPixel;
    this.#setView({
      x: anchor.x + (x - anchor.x) * scaleRatio,
      y: anchor.y + (y - anchor.y) * scaleRatio,
      feetPerPixel: newFeetPerPixel,
    });
  }

  #setView(view) {
    this.#userView = view;
    this.#applyViewTransform();
    clearTimeout(this.#redrawTimer);
    this.#redrawTimer = setTimeout(() => this.redraw(), REDRAW_DELAY_MS);
  }

  // Laying out hundreds of markers takes several frames, so a gesture only transforms the rendered SVG.
  #applyViewTransform() {
    const { x, y, feetPerPixel } = this.view;
    const renderedView = this.#renderedView;
    const [offsetX, offsetY] = [(renderedView.x - x) / feetPerPixel, (renderedView.y - y) / feetPerPixel];
    const scale = renderedView.feetPerPixel / feetPerPixel;
    this.svg.parentElement.style.transform = `translate(${offsetX}px, ${offsetY}px) scale(${scale})`;
  }

  #renderGridAndScale() {
    const { x, y, feetPerPixel } = this.view;
    let gridSize = Number(this.viewport.dataset.square);
    while (gridSize / feetPerPixel < 10) gridSize *= 2;
    const { style } = this.querySelector(".squares");
    style.backgroundSize = `${gridSize / feetPerPixel}px ${gridSize / feetPerPixel}px`;
    const { width, height } = this.viewportRect;
    style.backgroundPosition = `${width - x / feetPerPixel}px ${height - y / feetPerPixel}px`;
    const ruler = this.querySelector(".ruler");
    ruler.style.width = `${gridSize / feetPerPixel}px`;
    ruler.textContent = `${this.convertToDisplayUnits(gridSize)} ${this.viewport.dataset.symbol} a square`;
  }

  // Pins have a fixed screen size, so when zoomed out, overlapping pins become dots and overlapping labels are hidden.
  #resolveMarkerOverlaps() {
    const { feetPerPixel } = this.view;
    const occupiedBoxes = [];
    const reserveBox = (x, y, width, height) => {
      const overlaps = occupiedBoxes.some(
        (box) => Math.abs(box.x - x) * 2 < box.width + width && Math.abs(box.y - y) * 2 < box.height + height,
      );
      return !overlaps && occupiedBoxes.push({ x, y, width, height });
    };
    const markers = [".marker.installation", ".marker:not(.installation, .proposed)", ".steps", ".caption"]
      .flatMap((selector) => [...this.svg.querySelectorAll(selector)])
      .map((element) => ({
        element,
        x: getPosition(element).x / feetPerPixel,
        y: getPosition(element).y / feetPerPixel,
      }));
    for (const { element, x, y } of markers) {
      if (!element.matches(".caption")) element.classList.toggle("dot", !reserveBox(x, y, 20, 20));
    }
    for (const { element, x, y } of markers) {
      if (element.matches(".steps")) continue;
      const label = element.querySelector("text");
      const reserveLabelBox = (offsetY) =>
        !element.matches(".dot") &&
        reserveBox(x, y + offsetY, label.textContent.trim().length * AVERAGE_CHARACTER_WIDTH_PX, 12);
      const isLabelBelow = reserveLabelBox(element.matches(".caption") ? 0 : LABEL_OFFSET_PX);
      const isLabelAbove = element.classList.toggle(
        "raised",
        !isLabelBelow && element.matches(".marker") && reserveLabelBox(-LABEL_OFFSET_PX),
      );
      element.classList.toggle("unnamed", !isLabelBelow && !isLabelAbove);
    }
  }
}

function getPointerDistance(pointer, otherPointer) {
  return Math.hypot(pointer.clientX - otherPointer.clientX, pointer.clientY - otherPointer.clientY);
}

// This module runs twice on a page that loads it by its hashed URL and also imports it.
if (!customElements.get("map-viewer")) customElements.define("map-viewer", MapViewer);
