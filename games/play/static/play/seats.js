// Choosing "someone by handle" for a seat swaps its list for a text field.

import { on } from "../web/dom.js";

on("change", "[data-seat] select", (select) => {
  const handle = select.closest("[data-seat]").querySelector("input");
  handle.disabled = handle.closest("label").hidden = !("byHandle" in select.selectedOptions[0].dataset);
  if (!handle.disabled) handle.focus();
});
