// Collects dropped and chosen files, and sends them one by one, so that each shows its progress and fails alone.

const MEGABYTE = 1e6;
const form = document.querySelector("#upload");
const picker = form.querySelector("[type=file]");
const list = form.querySelector("#chosen");
const problem = form.querySelector("#upload-error");
const sendButton = form.querySelector("#send");
const waiting = new Map(); // from row to file

function refuse(row, message) {
  Object.assign(row.querySelector("small"), { className: "error", textContent: message });
  row.querySelector("progress").hidden = true;
}

function addRow(file, isFolder = false) {
  const row = document.querySelector("#chosen-file").content.firstElementChild.cloneNode(true);
  const kind = row.querySelector(".kind");
  kind.textContent = kind.dataset.kind = (file.name.match(/\.([^.]{1,4})$/)?.[1] ?? "").toLowerCase();
  row.querySelector(".name").textContent = file.name;
  row.querySelector("button").onclick = () => {
    waiting.delete(row);
    row.remove();
  };
  list.append(row);
  problem.textContent = "";
  if (isFolder) refuse(row, "This is a folder. Drop the files that are in it.");
  else if (file.size > form.dataset.maxMb * MEGABYTE) {
    refuse(row, `The file is ${(file.size / MEGABYTE).toFixed(1)} MB; the limit is ${form.dataset.maxMb} MB. Split it.`);
  } else waiting.set(row, file);
}

// Resolves to the server's answer, or to an error that concerns this file only.
function send(fields, progress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.upload.onprogress = (event) => (progress.value = event.loaded / event.total);
    request.onloadend = () => resolve(request.response ?? { fileError: explain(request.status) });
    request.send(fields);
  });
}

function explain(status) {
  if (status === 0) return "It was not sent: the file cannot be read, or the server is out of reach. Try again.";
  if (status === 200 || status === 403) return "It was not sent, because you were signed out. Reload the page.";
  return `The server could not take it (error ${status}). Try again.`;
}

async function sendAll() {
  const choices = [...new FormData(form)].filter(([name]) => name !== "files");
  let batch;
  for (const [row, file] of waiting) {
    const fields = new FormData();
    for (const choice of choices) fields.append(...choice);
    fields.append("batch", batch?.batch ?? "");
    fields.append("name", file.name);
    fields.append("files", file, "upload");
    const progress = Object.assign(row.querySelector("progress"), { hidden: false, value: 0 });
    const answer = await send(fields, progress);
    if (answer.error) {
      progress.hidden = true;
      problem.textContent = answer.error;
      return;
    }
    if (answer.fileError) refuse(row, answer.fileError);
    else {
      batch = answer;
      waiting.delete(row);
      row.remove();
    }
  }
  return batch;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (waiting.size === 0) problem.textContent = "Choose at least one file.";
  else if (waiting.size > form.dataset.maxFiles) {
    problem.textContent = `The batch has ${waiting.size} files; the limit is ${form.dataset.maxFiles}. Split it.`;
  } else {
    problem.textContent = "";
    sendButton.disabled = true;
    const batch = await sendAll();
    sendButton.disabled = false;
    // While a file is left with its message, stay, and show the others' batch in the list below.
    if (batch && list.childElementCount === 0) location.assign(batch.url);
    else htmx.ajax("GET", form.action, { target: "#batches", select: "#batches", swap: "outerHTML" });
  }
});

picker.addEventListener("change", () => {
  for (const file of picker.files) addRow(file);
  picker.value = "";
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  for (const item of event.dataTransfer.items) {
    if (item.kind === "file") addRow(item.getAsFile(), item.webkitGetAsEntry()?.isDirectory);
  }
});

addEventListener("beforeunload", (event) => {
  if (sendButton.disabled) event.preventDefault();
});
