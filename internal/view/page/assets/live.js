// Keeps a page current. Tonight's page follows the server's events, and the pages of nights are
// fetched again when the reader returns to them.
const connection = document.getElementById("connection");
let busy = false, again = false;

// chosen holds, by ID, whether the reader opened or closed an item. The server decides for the others.
const chosen = new Map();

document.addEventListener("click", (event) => {
  const details = event.target.closest("summary")?.parentElement;
  if (details?.id) chosen.set(details.id, !details.open);
});

function openTarget() {
  const target = document.getElementById(location.hash.slice(1)), details = target?.closest("details[id]");
  if (!details) return;
  details.open = true;
  chosen.set(details.id, true);
  target.scrollIntoView();
}
addEventListener("hashchange", openTarget);
openTarget();

function show(state) {
  if (!connection) return;
  connection.textContent = connection.dataset[state];
  connection.className = state;
}

async function refresh() {
  if (busy) { again = true; return; }
  busy = true;
  const next = await fetchPage(location.pathname + location.search);
  // A refresh would lose the selection, so it waits.
  if (!getSelection().isCollapsed) show("paused");
  else if (next) replace(document.querySelector("main"), next);
  setTimeout(() => { busy = false; if (again) { again = false; refresh(); } }, 700);
}

// replace keeps what the reader has opened and scrolled to, and the keyboard focus.
function replace(main, next) {
  const focusable = "a, button, summary, [tabindex]";
  const owner = document.activeElement.closest("main [id]");
  const place = [...(owner ?? main).querySelectorAll(focusable)].indexOf(document.activeElement);
  for (const [id, open] of chosen) {
    const fresh = next.ownerDocument.getElementById(id);
    if (fresh) fresh.open = open;
  }
  const scrolled = [...main.querySelectorAll(".attempt")].map((old) => [old.id, [...old.querySelectorAll(".stream")].map((pre) => pre.scrollTop)]);
  main.replaceChildren(...next.childNodes);
  for (const [id, tops] of scrolled) {
    if (tops.some(Boolean)) document.getElementById(id)?.querySelectorAll(".stream").forEach((pre, i) => { pre.scrollTop = tops[i] ?? 0; });
  }
  // If the owner is gone, the focus must not move to another item's button.
  (owner ? document.getElementById(owner.id) : main)?.querySelectorAll(focusable)[place]?.focus({ preventScroll: true });
}

function connect() {
  const stream = new EventSource("/events");
  stream.onopen = () => { show("open"); refresh(); };
  stream.onmessage = refresh;
  // The stream does not say why it failed, so a plain request finds out.
  stream.onerror = async () => {
    stream.close();
    const status = await fetch("/events", { method: "HEAD" }).then((reply) => reply.status, () => 0);
    show(status === 401 ? "token" : "lost");
    setTimeout(connect, 2000);
  };
}

if (connection) {
  document.onselectionchange = () => { if (connection.className === "paused" && getSelection().isCollapsed) { show("open"); refresh(); } };
  connect();
} else if (document.querySelector("main[data-refresh]")) {
  document.onvisibilitychange = () => { if (!document.hidden) refresh(); };
}
