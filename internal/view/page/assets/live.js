// Keeps tonight's page current. The server only says that something happened; the page is
// then fetched again, so all rendering stays on the server.
const connection = document.getElementById("connection");
let busy = false, again = false;

function show(state) { connection.textContent = connection.dataset[state]; connection.className = state; }

async function refresh() {
  if (busy) { again = true; return; }
  busy = true;
  try {
    const reply = await fetch(location.pathname);
    const next = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
    // A refresh would lose the selection, so it waits.
    if (!getSelection().isCollapsed) show("paused");
    else if (reply.ok && next) replace(document.querySelector("main"), next);
  } catch {
    // The event stream reports a server that is gone.
  }
  setTimeout(() => { busy = false; if (again) { again = false; refresh(); } }, 700);
}

// replace keeps what the reader has opened and scrolled to, and the keyboard focus.
function replace(main, next) {
  const focusable = "a, summary, [tabindex]";
  const owner = document.activeElement.closest("main [id]");
  const place = [...(owner ?? main).querySelectorAll(focusable)].indexOf(document.activeElement);
  for (const old of main.querySelectorAll("details[id]")) {
    const fresh = next.ownerDocument.getElementById(old.id);
    if (fresh) fresh.open = old.open;
  }
  const scrolled = [...main.querySelectorAll(".attempt")].map((old) => [old.id, [...old.querySelectorAll(".stream")].map((pre) => pre.scrollTop)]);
  main.replaceChildren(...next.childNodes);
  for (const [id, tops] of scrolled) {
    if (tops.some(Boolean)) document.getElementById(id)?.querySelectorAll(".stream").forEach((pre, i) => { pre.scrollTop = tops[i] ?? 0; });
  }
  ((owner && document.getElementById(owner.id)) ?? main).querySelectorAll(focusable)[place]?.focus({ preventScroll: true });
}

if (connection) {
  const stream = new EventSource("/events");
  document.onselectionchange = () => { if (connection.className === "paused" && getSelection().isCollapsed) stream.onopen(); };
  stream.onopen = () => { show("open"); refresh(); };
  stream.onerror = () => show("lost");
  stream.onmessage = refresh;
}
