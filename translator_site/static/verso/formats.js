// Greys out the formats that one of the chosen files cannot become.

const { format } = document.querySelector("#upload").elements;
const chosen = document.querySelector("#chosen");
const formatsByExtension = JSON.parse(document.querySelector("#formats-by-extension").textContent);

function offerFormats() {
  const extensions = [...chosen.querySelectorAll(".name")].map((name) => name.textContent.match(/\.[^.]+$/)?.[0]);
  const offers = extensions.map((extension) => formatsByExtension[extension?.toLowerCase()]).filter(Boolean);
  for (const option of format.options) {
    option.disabled = Boolean(option.value) && !offers.every((offer) => offer.includes(option.value));
  }
  if (format.selectedOptions[0]?.disabled) format.value = "";
}

new MutationObserver(offerFormats).observe(chosen, { childList: true });
