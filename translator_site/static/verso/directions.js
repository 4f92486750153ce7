// Greys out the targets that the chosen source language has no route to.

const { source, target } = document.querySelector("#upload").elements;
const targetsBySource = JSON.parse(document.querySelector("#targets-by-source").textContent);

function offerTargets() {
  const served = targetsBySource[source.value];
  for (const option of target.options) {
    option.disabled = Boolean(served && option.value) && !served.includes(option.value);
  }
  if (target.selectedOptions[0]?.disabled) target.value = "";
}

source.addEventListener("change", offerTargets);
addEventListener("pageshow", offerTargets); // by when the browser has restored earlier choices
