// Keeps the live part of a page fresh, sends each form once, and takes dropped files.
// Every page works without it.
(() => {
  "use strict";
  // A form that answers with a download leaves the page open, and no event tells when it is done.
  const BUSY_MS = 5000;
  const TIMEOUT_MS = 30000;
  // Set by the reader or by this script, so the server's page says nothing about them.
  const OWN_ATTRIBUTES = ["open", "aria-busy"];

  // What is typed in one form must never move to another.
  const key = (node) => [node.nodeName, ...["id", "action", "name", "href"].map((name) => node.getAttribute?.(name))].join();
  const keyAndText = (node) => key(node) + node.textContent;

  // Changes `old` in place, so that it keeps its focus, typed text, open logs and scrolling.
  function patch(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    if (!(old instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (OWN_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
    const children = [...fresh.childNodes];
    const unused = new Set(old.childNodes);
    const twins = new Map();
    for (const describe of [keyAndText, key]) {
      const alike = {};
      for (const node of unused) (alike[describe(node)] ??= []).push(node);
      for (const child of children) {
        const twin = !twins.has(child) && alike[describe(child)]?.shift();
        if (unused.delete(twin)) twins.set(child, twin);
      }
    }
    for (const node of unused) node.remove();
    // Moving an element resets its focus and scrolling, so the text between elements moves instead.
    let next = old.firstChild;
    for (const child of children) {
      const node = twins.get(child) ?? child;
      if (node !== child) {
        patch(node, child);
        while (node instanceof Element && !(next instanceof Element)) {
          next = next.nextSibling;
          next.previousSibling.remove();
        }
      }
      if (node === next) next = next.nextSibling;
      else old.insertBefore(node, next);
    }
  }

  async function update() {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) throw new Error(response.statusText);
    const [live, fresh] = [document, page].map((each) => each.getElementById("live"));
    const focused = document.activeElement;
    // Once what it waited for has come, the rest of the page changes with it.
    const hasCome = !fresh || ("reload" in live.dataset && !("reload" in fresh.dataset));
    if (!hasCome) patch(live, fresh);
    else if (response.redirected) location.replace(response.url);
    else if (loads(page) === loads(document)) patch(document.body, page.body);
    else location.reload();
    // A link is made anew when its row moves.
    const again = focused.isConnected ? focused : [...document.links].find((link) => key(link) === key(focused));
    if (again !== document.activeElement) again?.focus({ preventScroll: true });
    updatedAt = new Date();
    dispatchEvent(new Event("updated"));
  }

  let updatedAt = new Date();
  function showAge(hasFailed) {
    const label = document.getElementById("updated");
    if (!label) return;
    const isToday = updatedAt.toDateString() === new Date().toDateString();
    const when = `Last updated at ${isToday ? updatedAt.toLocaleTimeString() : updatedAt.toLocaleString()}.`;
    label.textContent = hasFailed ? `The server is not answering. ${when}` : when;
    label.hidden = !document.getElementById("live")?.dataset.seconds;
  }

  const loads = (page) => [...page.querySelectorAll("script, link")].map((tag) => tag.outerHTML).join();

  async function refresh() {
    try {
      // While a form is being sent, a request from here could take the message that answers it.
      if (!document.hidden && !document.querySelector("form[aria-busy]")) await update();
      showAge(false);
    } catch {
      // The server may be restarting, so the page stays as it is until the next try.
      showAge(true);
    }
    schedule();
  }

  function schedule() {
    const seconds = document.getElementById("live")?.dataset.seconds;
    if (seconds) setTimeout(refresh, 1000 * seconds);
  }
  schedule();
  showAge(false);

  const release = (form) => form.removeAttribute("aria-busy");
  addEventListener("submit", (event) => {
    const form = event.target;
    if (form.hasAttribute("aria-busy")) return event.preventDefault();
    // Not `disabled`, which would leave the button's own name and value out of the form.
    form.setAttribute("aria-busy", "true");
    setTimeout(release, BUSY_MS, form);
  });
  // If the answer is quick, the second click of a double click lands on the next page's button.
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
  });
  addEventListener("input", ({ target }) => target.form && release(target.form));
  addEventListener("pageshow", ({ persisted }) => persisted && document.querySelectorAll("form").forEach(release));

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
      release(drop);
      drop.requestSubmit();
    }
  });
})();
