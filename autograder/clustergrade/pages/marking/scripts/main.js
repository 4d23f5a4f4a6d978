// Starting the page, where it left off if it has been reloaded.

import { boxes } from "./boxes.js";
import { display } from "./display.js";
import { listen } from "./input.js";
import { follow } from "./live.js";
import { enqueue } from "./queue.js";
import { ask } from "./server.js";
import { onChange, state } from "./state.js";

onChange(display);
follow();
listen();
enqueue(state.card ? { kind: "reopen" } : { kind: "list", view: state.view, moves: true });
// The marker may go straight on with the sentence that the reload interrupted.
Object.values(boxes).findLast((box) => box.isUnsent)?.focus();

// The queue outlasts a reload, but not the closing of the tab.
addEventListener("beforeunload", (event) => {
  if (state.queue.some((intent) => !["reopen", "list", "step"].includes(intent.kind))) event.preventDefault();
});
// If this does not get through, the claim on the answer lapses by itself.
addEventListener("pagehide", () => ask("leave", {}, { keepalive: true }).catch(() => {}));
