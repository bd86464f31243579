// Back, Forward and a reload return to where the page was scrolled. A browser would do that by itself, but
// too early: before the page has fetched what it shows.

let shown; // the history entry that is on the screen
let settling = new AbortController();

const currentEntry = () => `scroll ${window.navigation?.currentEntry?.key ?? location.href}`;

/** Call it before the content changes. */
export function rememberScroll() {
  settling.abort();
  if (shown) sessionStorage.setItem(shown, scrollY);
  shown = null;
}

/** Call it once the content is there. An entry that was never left gets `otherwise`, if that is given. */
export function restoreScroll(otherwise) {
  shown = currentEntry();
  const top = sessionStorage.getItem(shown) ?? otherwise;
  if (top == null) return;
  scrollTo(0, top);
  if (scrollY >= top - 1) return;

  // Parts of the page are still to come. Follow them, until the reader takes over.
  const growth = new ResizeObserver(() => scrollTo(0, top));
  growth.observe(document.querySelector("main"));
  const { signal } = (settling = new AbortController());
  signal.addEventListener("abort", () => growth.disconnect());
  for (const act of ["wheel", "pointerdown", "keydown"])
    addEventListener(act, () => settling.abort(), { signal, passive: true });
}

addEventListener("pagehide", () => shown && sessionStorage.setItem(shown, scrollY));
