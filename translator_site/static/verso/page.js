// A click is lost if a live list is replaced between the press and the release.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target.matches(":active")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
