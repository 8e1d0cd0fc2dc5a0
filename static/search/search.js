// A live update fetches the page's URL, so the URL has to hold the current query.
addEventListener("input", ({ target }) => {
  if (target.name === "q") history.replaceState(null, "", `?${new URLSearchParams({ q: target.value })}`);
});
