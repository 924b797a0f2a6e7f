// A token that has been revoked must not stay on show, ready to copy.

import { on } from "../games/js/dom.js";

on("answered", "[data-revokes]", (form) => {
  const box = document.getElementById("new-token");
  if (box.querySelector("[data-reply=id]").value !== form.dataset.revokes) return;
  box.hidden = true;
  box.querySelector("[data-reply=token]").value = "";
});
