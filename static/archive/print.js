// Delegated, because a live update may replace the button.
addEventListener("click", ({ target }) => target.closest("[data-print]") && print());
