// The keys of every `role="tablist"` on the page.

function tabOf(event: Event): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest("[role=tab]") : null;
}

document.addEventListener("keydown", (event) => {
  const tab = tabOf(event);
  if (!tab || event.altKey || event.ctrlKey || event.metaKey) return;
  const tabs = [...(tab.closest("[role=tablist]")?.querySelectorAll<HTMLElement>("[role=tab]:enabled") ?? [])];
  const at = tabs.indexOf(tab);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  tabs.at(to)?.focus();
  tabs.at(to)?.click();
});

// After a click with a pointer, the arrows go on moving between steps.
document.addEventListener("click", (event) => {
  if (event.detail > 0) tabOf(event)?.blur();
});
