// Keeps the live part of a page fresh, and takes dropped files. Every page works without it.
(() => {
  "use strict";

  // The markup as it was served: opening a <details> changes the page's own.
  let served = document.getElementById("live")?.outerHTML;

  async function refresh() {
    const live = document.getElementById("live");
    try {
      if (!document.hidden && !(await update(live))) return;
    } catch {
      // The server is restarting. The next try will tell.
    }
    schedule();
  }

  async function update(live) {
    const response = await fetch(location.href);
    if (response.redirected) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("live");
    if (!response.ok) return true;
    // What it waited for has come, and the rest of the page changes with it.
    if (!fresh || ("reload" in live.dataset && !("reload" in fresh.dataset))) return location.reload();
    // Forms' tokens differ on every page.
    const withoutTokens = (markup) => markup.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
    const reading = live.querySelector("details[open], :focus-visible");
    if (!reading && withoutTokens(fresh.outerHTML) !== withoutTokens(served)) {
      served = fresh.outerHTML;
      live.replaceWith(fresh);
    }
    return true;
  }

  function schedule() {
    const seconds = document.getElementById("live")?.dataset.seconds;
    if (seconds) setTimeout(refresh, 1000 * seconds);
  }
  schedule();

  const drop = document.getElementById("drop");
  if (!drop) return;
  // On the whole page, or a near miss would open the file in the browser.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  addEventListener("dragleave", () => drop.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    const { files, items } = event.dataTransfer;
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      drop.querySelector("label").textContent = "You cannot drop a folder. Drop its files, or a zip file.";
    } else if (files.length) {
      drop.elements.files.files = files;
      drop.requestSubmit();
    }
  });
})();
