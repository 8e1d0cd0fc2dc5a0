// Synchronizes the planner's map with its estimate, and reloads the estimate after a live update.
const estimate = document.querySelector("#estimate");

estimate?.addEventListener("click", ({ target }) => {
  const site = target.closest("[data-safe-x]")?.dataset;
  if (!site) return;
  const { x, y } = target.closest("form").elements;
  [x.value, y.value] = [site.safeX, site.safeY];
  y.dispatchEvent(new Event("input", { bubbles: true }));
});

estimate?.addEventListener("htmx:finally:swap", () => {
  const { radius } = estimate.querySelector("[data-radius]").dataset;
  document.querySelector("map-picker .proposed .reach")?.setAttribute("r", radius);
});

// A live update skips an edited form, including the estimate inside it, so "stale" reloads the estimate.
document.addEventListener("htmx:finally:swap", ({ detail: { ctx } }) => {
  if (ctx.isRefresh && estimate?.closest("[hx-morph-skip]")) estimate.dispatchEvent(new Event("stale"));
});

// Prevent implicit submission, which would start the project and consume its materials.
estimate?.closest("form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});
