// Scrolls each long list by a page every few seconds, since nobody can scroll a projected page.

const PAGE_MS = 8000;
const OVERLAP = 0.15;

setInterval(() => {
  for (const board of document.querySelectorAll("[data-turns-pages]")) {
    const atEnd = board.scrollTop + board.clientHeight >= board.scrollHeight - 1;
    board.scrollTo({
      top: atEnd ? 0 : board.scrollTop + board.clientHeight * (1 - OVERLAP),
      behavior: "smooth",
    });
  }
}, PAGE_MS);
