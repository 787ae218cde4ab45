// A person's moves, beside the viewer.
(() => {
  "use strict";
  const form = document.getElementById("choices");
  const [label, code] = form.querySelectorAll("#python > *");

  // The buttons are about the last position, so they are dimmed while an earlier one is shown.
  addEventListener("moved", ({ detail }) => form.classList.toggle("waiting", !detail.isLast));
  for (const button of form.querySelectorAll("[data-python]")) {
    button.onmouseenter = button.onfocus = () => {
      label.textContent = "This move in Python:";
      code.textContent = button.dataset.python;
    };
  }
  // On a phone, the page's header would push the buttons out of sight.
  const showButtons = () =>
    form.getBoundingClientRect().top > innerHeight - 150 && document.querySelector(".stage").scrollIntoView();
  // After the browser has scrolled to the top, for the address's empty fragment.
  addEventListener("load", () => setTimeout(showButtons));
  // If the answer is quick, the second click of a double click would make the next move too.
  form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
})();
