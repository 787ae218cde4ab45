// Reveals the results, one key press at a time. The address keeps the place, for a reload.
(() => {
  "use strict";
  const PLACES_SHOWN = 5;
  const byId = (id) => document.getElementById(id);
  const steps = [...document.querySelectorAll("template.slide, template.place")];
  const copy = (template) => document.importNode(template.content, true);
  let step = 0;
  // It has scripts, which must run only once, so it stays in the page.
  let game;
  let gameIsOver = false;

  function places() {
    const list = document.createElement("ol");
    list.className = "places";
    list.append(...steps.slice(1, step + 1).slice(-PLACES_SHOWN).reverse().map(copy));
    return list;
  }

  const isAtGame = () => "game" in steps[step].dataset;

  function go(to) {
    step = Math.max(0, Math.min(to, steps.length - 1));
    byId("slide").replaceChildren(isAtGame() ? "" : steps[step].matches(".place") ? places() : copy(steps[step]));
    if (isAtGame() && !game) {
      game = copy(steps[step]).firstElementChild;
      for (const script of game.querySelectorAll("script")) script.async = false;
      byId("slide").after(game);
    }
    if (game) game.hidden = !isAtGame();
    byId("slide").hidden = isAtGame();
    byId("previous").disabled = step === 0;
    byId("next").disabled = step === steps.length - 1;
    history.replaceState(null, "", `#step=${step}`);
  }

  byId("previous").onclick = () => go(step - 1);
  byId("next").onclick = () => go(step + 1);
  addEventListener("moved", ({ detail }) => (gameIsOver = detail.isLast));
  addEventListener("keydown", (event) => {
    // A presenter's clicker sends Page Up and Page Down.
    const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, " ": 1 }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    // While the game is shown, Space and the arrows are the viewer's.
    if (isAtGame() && !event.key.startsWith("Page") && !(gameIsOver && event.key === "ArrowRight")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // A key that is held down would race through the results.
    if (!event.repeat) go(step + by);
  });
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  go(parseInt(new URLSearchParams(location.hash.slice(1)).get("step"), 10) || 0);
})();
