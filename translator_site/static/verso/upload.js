// Collects dropped and chosen files, and sends them in small parcels, so that work starts while the rest upload.

const MEGABYTE = 1e6;
const PARCEL = { files: 25, bytes: 4 * MEGABYTE };
const form = document.querySelector("#upload");
const picker = form.querySelector("[type=file]");
const list = form.querySelector("#chosen");
const problem = form.querySelector("#upload-error");
const sendButton = form.querySelector("#send");
const waiting = new Map(); // from row to file

function refuse(row, message) {
  Object.assign(row.querySelector("small"), { className: "error", textContent: message });
}

function forget(row) {
  waiting.delete(row);
  row.remove();
}

function addRow(file, isFolder = false) {
  const row = document.querySelector("#chosen-file").content.firstElementChild.cloneNode(true);
  const kind = row.querySelector(".kind");
  kind.textContent = kind.dataset.kind = (file.name.match(/\.([^.]{1,4})$/)?.[1] ?? "").toLowerCase();
  row.querySelector(".name").textContent = file.name;
  row.querySelector("button").onclick = () => forget(row);
  list.append(row);
  problem.textContent = "";
  if (isFolder) refuse(row, "This is a folder. Drop the files that are in it.");
  else if (file.size > form.dataset.maxMb * MEGABYTE) {
    refuse(row, `The file is ${(file.size / MEGABYTE).toFixed(1)} MB; the limit is ${form.dataset.maxMb} MB. Split it.`);
  } else waiting.set(row, file);
}

// Resolves to the server's answer, or to an error that concerns these files only.
function send(fields, showProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.upload.onprogress = (event) => showProgress(event.loaded / event.total);
    request.onloadend = () => resolve(request.response ?? { fileError: explain(request.status) });
    request.send(fields);
  });
}

function explain(status) {
  if (status === 0) return "It was not sent: a file cannot be read, or the server is out of reach. Try again.";
  if (status === 200 || status === 403) return "It was not sent, because you were signed out. Reload the page.";
  return `The server could not take it (error ${status}). Try again.`;
}

// Lists of [row, file]. A large file goes alone.
function* parcels() {
  let parcel = [];
  let bytes = 0;
  for (const [row, file] of waiting) {
    if (parcel.length === PARCEL.files || (parcel.length > 0 && bytes + file.size > PARCEL.bytes)) {
      yield parcel;
      [parcel, bytes] = [[], 0];
    }
    parcel.push([row, file]);
    bytes += file.size;
  }
  yield parcel;
}

async function sendAll() {
  const choices = [...new FormData(form)].filter(([name]) => name !== "files");
  let batch;
  for (const planned of parcels()) {
    const parcel = planned.filter(([row]) => waiting.has(row));
    if (parcel.length === 0) continue;
    const fields = new FormData();
    for (const choice of choices) fields.append(...choice);
    fields.append("batch", batch?.batch ?? "");
    for (const [, file] of parcel) {
      fields.append("name", file.name);
      fields.append("files", file, "upload");
    }
    const setBars = (state) => parcel.forEach(([row]) => Object.assign(row.querySelector("progress"), state));
    const answer = await send(fields, (value) => setBars({ hidden: false, value }));
    setBars({ hidden: true });
    if (answer.error) {
      problem.textContent = answer.error;
      return;
    }
    if (answer.batch) batch = answer;
    for (const [row] of parcel) {
      if (answer.fileError) refuse(row, answer.fileError);
      else forget(row);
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
