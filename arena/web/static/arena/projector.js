// Pages through the standings, a screenful at a time.
(() => {
  "use strict";
  const ROWS_A_PAGE = 8;
  const PAGE_MS = 10000;
  const byId = (id) => document.getElementById(id);
  let page = 0;
  let paused = false;
  let timer;

  // Also after a live page has changed, when there may be more rows or fewer.
  function show() {
    const rows = [...byId("standings").tBodies[0].rows];
    const pages = Math.ceil(rows.length / ROWS_A_PAGE);
    page = (page + pages) % pages;
    rows.forEach((row, at) => (row.hidden = Math.floor(at / ROWS_A_PAGE) !== page));
    byId("page").textContent = `Page ${page + 1} of ${pages}`;
    byId("pause").textContent = paused ? "Resume" : "Pause";
    byId("pager").hidden = pages < 2;
  }

  function turn(by) {
    page += by;
    show();
    clearTimeout(timer);
    if (!paused) timer = setTimeout(turn, PAGE_MS, 1);
  }

  function togglePause() {
    paused = !paused;
    turn(0);
  }

  byId("previous").onclick = () => turn(-1);
  byId("next").onclick = () => turn(1);
  byId("pause").onclick = togglePause;
  addEventListener("keydown", (event) => {
    // A presenter's clicker sends Page Up and Page Down.
    const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
    if (by) turn(by);
    if (event.key !== " ") return;
    event.preventDefault();
    togglePause();
  });
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  addEventListener("updated", show);
  turn(0);
})();
