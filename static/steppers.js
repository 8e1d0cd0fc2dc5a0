// Handles the − and + controls. A tap is displayed at once, and is kept in localStorage until the server
// acknowledges it. Each request carries all of a counter's unacknowledged steps in order, and the server
// skips the keys that it has processed, so retries and overlapping requests are safe.
const STEP_PREFIX = "step:";
const MAX_STEP_AGE_MS = 24 * 60 * 60 * 1000;
const MAX_BATCH_SIZE = 100;
const STEP_TIMEOUT_MS = 10_000;
const MAX_RETRY_DELAY_MS = 15_000;

// By counter id: the value to display until the page has been refreshed with the acknowledged steps.
const optimisticValues = new Map();
const flushingCounterIds = new Set();
const lastStepTimes = new Map();

function getPendingSteps(counterId) {
  return Object.keys(localStorage)
    .filter((name) => name.startsWith(STEP_PREFIX))
    .map((name) => JSON.parse(localStorage.getItem(name)))
    .filter((step) => step && (!counterId || step.counterId === counterId))
    .sort((first, second) => first.time - second.time);
}

function getPendingCounterIds() {
  return new Set(getPendingSteps().map((step) => step.counterId));
}

function removeSteps(steps) {
  for (const step of steps) localStorage.removeItem(STEP_PREFIX + step.key);
}

function renderCounters() {
  for (const counter of document.querySelectorAll("[data-counter]")) {
    const value = optimisticValues.get(counter.dataset.counter) ?? Number(counter.dataset.value);
    const sign = value < 0 ? "−" : "signed" in counter.dataset ? "+" : "";
    const text = sign + Math.abs(value);
    if (counter.textContent !== text) counter.textContent = text;
  }
}

function displayStep(counterId, amount) {
  const counter = document.querySelector(`[data-counter="${CSS.escape(counterId)}"]`);
  if (!counter) return;
  const { value, min, max } = counter.dataset;
  const next = (optimisticValues.get(counterId) ?? Number(value)) + amount;
  optimisticValues.set(counterId, Math.min(Math.max(next, Number(min)), Number(max)));
  renderCounters();
}

function postSteps(steps) {
  const { url, fields } = steps.at(-1);
  const body = new URLSearchParams(fields);
  for (const { key, amount } of steps) body.append("step", `${key}:${amount}`);
  return fetch(url, {
    method: "POST",
    body,
    headers: { "HX-Request": "true" },
    keepalive: true,
    signal: AbortSignal.timeout(STEP_TIMEOUT_MS),
  });
}

async function sendPendingSteps(counterId) {
  let failureCount = 0;
  while (true) {
    const steps = getPendingSteps(counterId).slice(0, MAX_BATCH_SIZE);
    if (!steps.length) return;
    const expiredSteps = steps.filter((step) => Date.now() - step.time > MAX_STEP_AGE_MS);
    if (expiredSteps.length) {
      removeSteps(expiredSteps);
      showError("A change with − or + could not be saved for a day, so it was discarded.");
      continue;
    }
    const response = await postSteps(steps).catch(() => null);
    const cause = response
      ? getErrorCause(response, await response.text().catch(() => ""))
      : "No answer from the server.";
    if (!response || response.status >= 500 || [408, 429].includes(response.status)) {
      showError(`Not saved yet; trying again. ${cause}`, "retrying");
      await htmx.timeout(Math.min(500 * 2 ** failureCount++, MAX_RETRY_DELAY_MS));
      continue;
    }
    removeSteps(steps);
    document.querySelector(".toast.retrying")?.remove();
    if (response.status !== 204) showError(`That change was not saved. ${cause}`);
  }
}

async function flushSteps(counterId) {
  if (flushingCounterIds.has(counterId)) return;
  flushingCounterIds.add(counterId);
  await sendPendingSteps(counterId);
  flushingCounterIds.delete(counterId);
  // A newer tap starts its own flush, which takes over the optimistic value.
  const stepTime = lastStepTimes.get(counterId);
  const isSuperseded = () => lastStepTimes.get(counterId) !== stepTime;
  while (!isSuperseded() && !(await refreshPage({ withMessages: true }))) await htmx.timeout(RETRY_DELAY_MS);
  if (isSuperseded()) return;
  optimisticValues.delete(counterId);
  renderCounters();
}

function queueStep(form, amount) {
  const counterId = form.dataset.stepper;
  const time = Math.max(Date.now(), (lastStepTimes.get(counterId) ?? 0) + 1);
  // crypto.randomUUID is undefined over plain HTTP, which is how a home network reaches the server.
  const key = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
  const fields = [...new FormData(form)].filter(([name]) => name !== "amount");
  localStorage.setItem(STEP_PREFIX + key, JSON.stringify({ key, counterId, amount, time, url: form.action, fields }));
  lastStepTimes.set(counterId, time);
  displayStep(counterId, amount);
  flushSteps(counterId);
}

// On window and capturing, to run before the guard in app.js that drops a form's second submit.
addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (!form.dataset.stepper) return;
    event.preventDefault();
    event.stopPropagation();
    queueStep(form, Number(event.submitter.dataset.direction) * Number(form.elements.amount?.value || 1));
    form.reset();
    form.removeAttribute("hx-morph-skip");
  },
  { capture: true },
);
// A typed amount has no direction, so Enter moves the focus to the buttons.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-stepper] > input")) return;
  event.preventDefault();
  event.target.form.querySelector("[data-direction]").focus();
});
addEventListener("pagehide", () => {
  for (const counterId of getPendingCounterIds()) {
    postSteps(getPendingSteps(counterId).slice(0, MAX_BATCH_SIZE)).catch(() => null);
  }
});
document.addEventListener("htmx:after:swap", renderCounters);
for (const counterId of getPendingCounterIds()) flushSteps(counterId);
