// What every served page does. Each page works without it, by plain links and forms.

// fetchPage returns the main element of another page, or null. All rendering stays on the server.
async function fetchPage(address) {
  try {
    const reply = await fetch(address);
    return reply.ok ? new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main") : null;
  } catch {
    return null;
  }
}

// showPart puts the part of a diff that a link leads to in the link's place.
async function showPart(link) {
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  const parts = (await fetchPage(link.href))?.querySelector(".parts");
  if (!parts) {
    location.assign(link.href);
    return;
  }
  parts.querySelector(".earlier")?.remove();
  const first = parts.firstElementChild, hadFocus = document.activeElement === link;
  link.replaceWith(...parts.children);
  if (hadFocus) {
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".parts > a.more");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    showPart(link);
  }
});

// A file whose lines did not come with the page fetches them when it is opened.
document.addEventListener("toggle", (event) => {
  const link = event.target.querySelector(":scope > .parts > a.more:only-child");
  if (link && event.target.open) showPart(link);
}, true);

document.addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});

addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => { form.ariaBusy = null; }));

// An outcome is shown once, and not again after a reload.
if (document.getElementById("outcome")) {
  const address = new URL(location);
  address.searchParams.delete("outcome");
  history.replaceState(null, "", address);
}

// An answer or a reason that is not sent yet outlasts a decision on another card.
for (const field of document.querySelectorAll("textarea[name=text]")) {
  const key = field.form.elements.id.value;
  field.value ||= sessionStorage.getItem(key) ?? "";
  if (field.value) field.closest("details")?.setAttribute("open", "");
  field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  field.form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
