// On a fast network the command button is replaced between the two clicks of a double tap,
// so the second click would resolve the next exchange.
const MIN_CLICK_INTERVAL_MS = 600;
let lastClickTime = -MIN_CLICK_INTERVAL_MS;

// Unlike a submit event, a click has the input's own timeStamp and a click count (detail), even when handled late.
// Keyboards and some phones report no count, so the interval is checked too.
addEventListener(
  "click",
  (event) => {
    if (!event.target.closest("#command button")) return;
    if (event.detail > 1 || event.timeStamp - lastClickTime < MIN_CLICK_INTERVAL_MS) return event.preventDefault();
    lastClickTime = event.timeStamp;
  },
  { capture: true },
);
