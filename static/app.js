// Live updates over server-sent events, form submission guards, error toasts and copy buttons.
const STREAM_TIMEOUT_MS = 40_000; // The server pings every 15 seconds.
const RETRY_DELAY_MS = 2_000;

function startLiveUpdates(streamUrl) {
  const offlineNotice = document.querySelector("#offline");
  let source, reconnectTimer, latestRevision, isRefreshing;

  function openStream() {
    closeStream();
    // A browser allows six connections to one host, so a hidden tab closes its stream.
    if (document.hidden) return;
    source = new EventSource(streamUrl);
    scheduleReconnect(STREAM_TIMEOUT_MS);
    source.onerror = () => {
      if (source.readyState === EventSource.CLOSED) reloadIfAccessRevoked();
      offlineNotice.hidden = false;
      closeStream();
      scheduleReconnect(RETRY_DELAY_MS * (1 + Math.random()));
    };
    addStreamListener("message", (text) => {
      const board = document.querySelector("#board");
      htmx.swap({ text, target: board, sourceElement: board, swap: "innerMorph" });
    });
    addStreamListener("changed", (revision) => {
      latestRevision = Number(revision);
      refreshIfStale();
    });
    addStreamListener("ping", refreshIfStale);
    addStreamListener("ended", () => location.reload());
  }

  // EventSource hides the HTTP status, so a HEAD request distinguishes revoked access from a proxy error.
  async function reloadIfAccessRevoked() {
    const response = await fetch(location.href, { method: "HEAD", headers: { "HX-Live": "true" } }).catch(() => null);
    if (response?.redirected || response?.status === 404) location.reload();
  }

  function addStreamListener(name, handler) {
    source.addEventListener(name, (event) => {
      offlineNotice.hidden = true;
      scheduleReconnect(STREAM_TIMEOUT_MS);
      handler(event.data);
    });
  }

  function scheduleReconnect(delayMs) {
    clearTimeout(reconnectTimer);
    reconnectTimer = setTimeout(() => {
      offlineNotice.hidden = false;
      openStream();
    }, delayMs);
  }

  function closeStream() {
    clearTimeout(reconnectTimer);
    source?.close();
  }

  async function refreshIfStale() {
    const expectedRevision = latestRevision;
    const { dataset } = document.querySelector("#main");
    if (isRefreshing || !(expectedRevision > Number(dataset.revision))) return;
    isRefreshing = true;
    await refreshPage().finally(() => (isRefreshing = false));
    if (latestRevision !== expectedRevision) refreshIfStale();
  }

  // The response to a POST can arrive after a newer update, and restore a stale revision.
  document.addEventListener(
    "htmx:finally:swap",
    ({ detail: { ctx } }) => ctx.request?.method === "POST" && refreshIfStale(),
  );
  document.addEventListener("visibilitychange", openStream);
  addEventListener("online", openStream);
  addEventListener("offline", () => (offlineNotice.hidden = false));
  openStream();
}

function isRefreshable() {
  return Boolean(document.body.dataset.stream && document.querySelector("#main").dataset.revision);
}

// Refreshes run one at a time, so that an older response never replaces a newer one.
let lastRefresh = Promise.resolve();

// Resolves to false if the request failed, so that the page may still be out of date.
function refreshPage({ withMessages = false } = {}) {
  lastRefresh = lastRefresh.then(async () => {
    if (!isRefreshable()) return true;
    const source = document.querySelector("#offline");
    let status;
    source.addEventListener("htmx:finally:request", ({ detail }) => (status = detail.ctx.response?.status), {
      once: true,
    });
    const options = withMessages ? { selectOOB: "#toasts:beforeend" } : { headers: { "HX-Live": "true" } };
    const swap = { source, target: "#main", select: "#main", swap: "outerMorph", isRefresh: true };
    await htmx.ajax("GET", location.href, { ...swap, ...options });
    return status < 500;
  });
  return lastRefresh;
}

// The wording is the same for a secret row and a removed one. A later refresh that succeeds restores the page.
function showUnavailableNotice() {
  const createElement = (tag, textContent, properties) =>
    Object.assign(document.createElement(tag), { textContent }, properties);
  const heading = "This page is no longer available";
  document.title = `${heading} · Aldeia`;
  document.querySelector("#toasts").replaceChildren();
  document
    .querySelector("#main")
    .replaceChildren(
      createElement("h1", heading),
      createElement("p", "What it showed has been removed, or is now hidden from you.", { role: "alert" }),
      createElement("a", "Back to the campaign", { href: document.querySelector(".tabs a").href }),
    );
}

const previousTexts = new WeakMap();
function highlightChangedValues() {
  for (const element of document.querySelectorAll("[data-flash]")) {
    const hasChanged = previousTexts.has(element) && previousTexts.get(element) !== element.textContent;
    previousTexts.set(element, element.textContent);
    if (hasChanged && !matchMedia("(prefers-reduced-motion)").matches) {
      element.animate([{ textShadow: "0 0 .6em #ffb454", color: "#ffb454", scale: 1.25, offset: 0.15 }], 1400);
    }
  }
}

function showError(text, className = "") {
  const toast = Object.assign(document.createElement("p"), {
    className: `toast error ${className}`,
    textContent: text,
  });
  document.querySelector("#toasts")?.replaceChildren(toast);
}

// The server states a known cause as one line of plain text.
function getErrorCause({ status, headers }, body) {
  if (headers.get("Content-Type")?.startsWith("text/plain") && body) return body;
  if (headers.has("HX-Redirect")) return "You are signed out.";
  if (status === 404) return "That has been removed, or is now hidden from you.";
  return "That did not work. Reload the page and try again.";
}

// Exclude an edited POST form from morphing, so that a live update preserves its input.
addEventListener(
  "input",
  ({ target }) => target.form?.method === "post" && target.form.setAttribute("hx-morph-skip", ""),
);
document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (form.ariaBusy) {
      event.preventDefault();
      return event.stopPropagation();
    }
    form.ariaBusy = "true";
    // A download does not navigate, so the busy state needs a timeout.
    setTimeout(() => (form.ariaBusy = null), 3_000);
  },
  { capture: true },
);
// After a failed request the form keeps hx-morph-skip, which preserves its input.
document.addEventListener("htmx:after:request", ({ target, detail: { ctx } }) => {
  if (ctx.request.method === "POST" && ctx.response.status < 400) target.removeAttribute?.("hx-morph-skip");
});
document.addEventListener("htmx:finally:request", ({ target }) => (target.ariaBusy = null));
// A live page's POST can be answered with a page that is not live, such as a removal's confirmation.
// That page replaces the content from the top, and has no revision, so that no refresh overwrites it.
document.addEventListener("htmx:before:swap", ({ detail: { ctx, tasks } }) => {
  const task = tasks.find(({ type, target }) => type === "main" && target?.id === "main");
  if (!task || task.swapSpec.style === "none") return;
  if (ctx.isRefresh) {
    if (!isRefreshable()) tasks.length = 0;
    else if (ctx.selectOOB) for (const toast of document.querySelectorAll(".toast.success")) toast.remove();
  } else if (document.body.dataset.stream && !/<body[^>]* data-stream=/.test(ctx.text)) {
    const main = task.fragment.querySelector("#main");
    if (!main) return;
    delete main.dataset.revision;
    Object.assign(main, { tabIndex: -1, autofocus: true });
    task.swapSpec = { style: "outerHTML" };
    scrollTo(0, 0);
  }
});
// Morphing preserves input values, so reset a successfully posted form to the values in the response.
document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.request?.method === "POST" && ctx.response.status < 400) ctx.sourceElement.reset?.();
});
document.addEventListener("htmx:finally:swap", highlightChangedValues);
document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
  const { raw, status } = ctx.response;
  const isOwnPage = ctx.isRefresh || (raw.redirected && raw.url === location.href.split("#")[0]);
  if (isOwnPage && [403, 404].includes(status) && isRefreshable()) showUnavailableNotice();
  else if (!ctx.isRefresh && !ctx.request.headers["HX-Live"]) showError(getErrorCause(raw, ctx.text));
});
document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx?.request.method === "POST")
    showError("No answer from the server. Check whether that went through before you try again.");
});

addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.closest(".toast").remove();
  const button = target.closest("[data-copy]");
  if (!button) return;
  button.parentElement.querySelector("input").select();
  // navigator.clipboard is undefined over plain HTTP, which is how a home network reaches the server.
  if (document.execCommand("copy")) button.lastElementChild.textContent = "Copied";
});

highlightChangedValues();
if (document.body.dataset.stream) startLiveUpdates(document.body.dataset.stream);
