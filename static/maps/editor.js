// Selects and moves map items, and draws terrain. Each change is posted, and the server renders the map again.
import { getPosition, MapViewer } from "./viewer.js";

const NUDGE_SAVE_DELAY_MS = 500; // Arrow key presses within this interval are saved as one move.

class MapEditor extends MapViewer {
  #states = this.attachInternals().states;
  #tool = null;
  #corners = [];
  #requestQueue = Promise.resolve();
  // Positions that the server has not confirmed, by element. They are reapplied after each redraw.
  #pendingPositions = new Map();
  #nudgeTimers = new Map();

  redraw() {
    for (const [element, { x, y }] of this.#pendingPositions) element.setAttribute("transform", `translate(${x} ${y})`);
    super.redraw();
    this.#renderDraft();
  }

  handleTap(point, target) {
    if (this.#tool) {
      this.#corners.push(this.snapToGrid(point));
      return this.#renderDraft();
    }
    if (target.closest(".corner")) return;
    this.#selectItem(target.closest("[data-key]")?.dataset.key);
    this.#sendRequest("GET", location.href);
  }

  startDrag(target) {
    const element = this.#findMovableElement(target);
    if (!element) return;
    const from = getPosition(element);
    return {
      move: (deltaX, deltaY) => this.#moveElement(element, this.snapToGrid({ x: from.x + deltaX, y: from.y + deltaY })),
      drop: () => this.#savePosition(element),
      cancel: () => {
        this.#moveElement(element, from);
        this.#pendingPositions.delete(element);
      },
    };
  }

  handleArrowKey([deltaX, deltaY], event) {
    const element = this.#findMovableElement(event.target);
    if (!element) return super.handleArrowKey([deltaX, deltaY], event);
    const step = event.shiftKey ? Math.max(this.viewport.dataset.square, 25) : 5;
    const { x, y } = getPosition(element);
    this.#moveElement(element, { x: x + deltaX * step, y: y + deltaY * step });
    clearTimeout(this.#nudgeTimers.get(element));
    this.#nudgeTimers.set(
      element,
      setTimeout(() => this.#savePosition(element), NUDGE_SAVE_DELAY_MS),
    );
  }

  handleCommandKey(key, target) {
    const action = this.#tool && { Enter: { finish: "" }, Backspace: { back: "" }, Escape: { tool: this.#tool } }[key];
    if (!action) return super.handleCommandKey(key, target);
    this.handleButtonClick(action);
    return true;
  }

  handleButtonClick(button) {
    super.handleButtonClick(button);
    if (button.place) this.#placeAtCenter(button.place);
    if (button.tool) this.#selectTool(button.tool === this.#tool ? null : button.tool);
    if ("finish" in button) this.#submitDraft();
    if ("back" in button) this.#corners.pop();
    this.#renderDraft();
  }

  #findMovableElement(target) {
    return this.dataset.sites && !this.#tool ? target.closest(".marker[data-key], .corner") : null;
  }

  #moveElement(element, point) {
    this.#pendingPositions.set(element, point);
    element.setAttribute("transform", `translate(${point.x} ${point.y})`);
  }

  async #savePosition(element) {
    const point = this.#pendingPositions.get(element);
    const { key, corner } = element.dataset;
    if (key) this.#selectItem(key);
    const url = key ? `${this.dataset.sites}${key}/move/` : this.dataset.corners;
    await this.#sendRequest("POST", url, { ...point, ...(corner && { corner }) }, () => {
      if (this.#pendingPositions.get(element) === point) this.#pendingPositions.delete(element);
    });
  }

  async #placeAtCenter(key) {
    this.#selectItem(key);
    await this.#sendRequest("POST", `${this.dataset.sites}${key}/move/`, this.snapToGrid(this.view));
    document.getElementById(`at-${key}`)?.focus();
  }

  #selectTool(tool) {
    [this.#tool, this.#corners] = [tool, []];
    this.#states[tool ? "add" : "delete"]("drawing");
    this.viewport.focus();
  }

  #submitDraft() {
    const points = this.#corners
      .map(({ x, y }) => `${this.convertToDisplayUnits(x)}, ${this.convertToDisplayUnits(y)}`)
      .join("\n");
    if (points) this.#sendRequest("POST", this.dataset.draw, { terrain: this.#tool, points });
    this.#selectTool(null);
  }

  #renderDraft() {
    const path = this.#corners.map(({ x, y }) => `${x},${y}`).join(" ");
    this.querySelector(".draft")?.setAttribute("d", path && `M${path}h0`);
    for (const button of this.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === this.#tool;
  }

  // The URL stores the selection, so that it persists across a reload and a live update.
  #selectItem(key) {
    history.replaceState(null, "", key ? `?selected=${key}` : location.pathname);
  }

  // Requests run sequentially. onResponse runs before the response is swapped in.
  #sendRequest(method, url, values = {}, onResponse = () => {}) {
    if (method === "POST") this.freezeView();
    const source = this.querySelector("#map-sender");
    const performRequest = () => {
      source.addEventListener("htmx:after:request", onResponse, { once: true });
      const csrfmiddlewaretoken = source.elements.csrfmiddlewaretoken.value;
      return htmx.ajax(method, url, {
        source,
        values: method === "POST" ? { ...values, csrfmiddlewaretoken } : values,
      });
    };
    this.#requestQueue = this.#requestQueue.then(performRequest).finally(onResponse).catch(reportError);
    return this.#requestQueue;
  }
}

customElements.define("map-editor", MapEditor);
