// Sends the answer that was tapped in a reminder.

document.querySelector("[data-chosen]")?.click();
