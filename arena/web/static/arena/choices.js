// A person's moves, beside the viewer.
(() => {
  "use strict";
  const form = document.getElementById("choices");

  // The buttons are about the last position, so they are dimmed while an earlier one is shown.
  addEventListener("moved", ({ detail }) => form.classList.toggle("waiting", !detail.isLast));
  function showPython({ target }) {
    if (!target.dataset.python) return;
    const [label, code] = form.querySelectorAll("#python > *");
    label.textContent = "This move in Python:";
    code.textContent = target.dataset.python;
  }
  form.addEventListener("mouseover", showPython);
  form.addEventListener("focusin", showPython);

  // From the heading, Tab leads to the hint and then to the moves.
  const focusHeading = () => form.querySelector("h2").focus({ preventScroll: true });
  focusHeading();

  async function send(button) {
    const response = await fetch(location.pathname, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    form.replaceChildren(...page.getElementById("choices").childNodes);
    dispatchEvent(new CustomEvent("continued", { detail: JSON.parse(page.getElementById("replay").textContent) }));
    focusHeading();
  }
  form.addEventListener("submit", (event) => {
    if (event.submitter?.name !== "move") return;
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    form.setAttribute("aria-busy", "true");
    // If the game has stopped, its page says why.
    send(event.submitter).then(() => form.removeAttribute("aria-busy"), () => location.reload());
  });

  // "toggle" does not bubble.
  form.addEventListener("toggle", () => {
    const list = form.querySelector(".buttons");
    list.scrollTop = form.querySelector("[data-hint]").offsetTop - list.offsetTop;
  }, true);
  // On a phone, the page's header would push the buttons out of sight.
  const showButtons = () =>
    form.getBoundingClientRect().top > innerHeight - 150 && document.querySelector(".stage").scrollIntoView();
  // After the browser has scrolled to the top, for the address's empty fragment.
  addEventListener("load", () => setTimeout(showButtons));
  // If the answer is quick, the second click of a double click would make the next move too.
  form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
})();
