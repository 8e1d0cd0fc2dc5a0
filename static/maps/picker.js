// A map that writes a tapped point to a form's x and y inputs, and marks the point that they hold.
import { MapViewer } from "./viewer.js";

class MapPicker extends MapViewer {
  #handleInput = () => this.#renderProposedSite();

  // A live refresh skips the form that holds this map, so the map swaps in its own element from the response.
  #applyRefresh = ({ detail: { ctx } }) => {
    if (!ctx.isRefresh || ctx.response?.status !== 200) return;
    const updatedPicker = new DOMParser().parseFromString(ctx.text, "text/html").getElementById(this.id);
    if (!updatedPicker) return this.remove();
    const getReach = (picker) => picker.querySelector(".proposed .reach");
    getReach(updatedPicker).setAttribute("r", getReach(this).getAttribute("r"));
    htmx.swap({ text: updatedPicker.innerHTML, target: this, sourceElement: this, swap: "innerMorph" });
  };

  get #inputs() {
    return [this.dataset.x, this.dataset.y].map((id) => document.getElementById(id));
  }

  connectedCallback() {
    super.connectedCallback();
    document.addEventListener("input", this.#handleInput);
    document.addEventListener("htmx:finally:swap", this.#applyRefresh);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    document.removeEventListener("input", this.#handleInput);
    document.removeEventListener("htmx:finally:swap", this.#applyRefresh);
  }

  redraw() {
    super.redraw();
    this.#renderProposedSite();
  }

  handleTap(point) {
    const { x, y } = this.snapToGrid(point);
    const [xInput, yInput] = this.#inputs;
    [xInput.value, yInput.value] = [this.convertToDisplayUnits(x), this.convertToDisplayUnits(y)];
    for (const name of ["input", "change"]) yInput.dispatchEvent(new Event(name, { bubbles: true }));
  }

  #renderProposedSite() {
    const [x, y] = this.#inputs.map((input) => Number.parseFloat(input?.value) / this.viewport.dataset.perFoot);
    const proposed = this.querySelector(".proposed");
    proposed.setAttribute("display", Number.isFinite(x + y) ? "inline" : "none");
    proposed.setAttribute("transform", `translate(${x || 0} ${y || 0})`);
  }
}

customElements.define("map-picker", MapPicker);
