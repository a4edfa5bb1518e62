// At a pause in typing, the server starts on the sentence, so that it is translated by the time Enter is pressed.

import { ROOT } from "./url.js";

const LONGEST = 1300; // Characters, of at most three bytes each. pages/ui/drafts.py takes no more.
const PASTED = 20;
const ACCEPTED = 202;
const REST_MS = 60_000;
let timer;
let restUntil = 0;

async function send(body) {
  const reply = await fetch(`${ROOT}glass/draft`, { method: "PUT", body }).catch(() => null);
  if (reply?.status !== ACCEPTED) restUntil = Date.now() + REST_MS;
}

function typed({ target, isComposing, data }) {
  if (!target.matches(".st-key-text input")) return;
  clearTimeout(timer);
  const { value } = target;
  if (isComposing || value.length > LONGEST || Date.now() < restUntil) return;
  // A longer text waits for a longer pause, since a wrong guess at it costs more. What is pasted is likely complete.
  timer = setTimeout(() => send(value), data?.length > PASTED ? 0 : 80 + value.length / 4);
}

addEventListener("input", typed);
addEventListener("compositionend", typed);
