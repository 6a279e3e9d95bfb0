import type { PageState } from "../../lib/live/page/protocol.js";
import { one } from "../dom.js";
import { addConnections, startCards } from "./cards.js";
import { startKeys } from "./keys.js";
import { showMarks, startMarks } from "./marks.js";
import { followHash, startNavigation } from "./navigation.js";
import { settings } from "./page.js";
import { startSelection } from "./selection.js";
import { subscribe } from "./server.js";
import { showDisconnected, showStatus, startStatus } from "./status.js";
import { restoreComposers, showThread, showWaiting } from "./threads.js";
import { startUnread, watchAnswers } from "./unread.js";

let isFirstState = true;

/** Connections also decide the chapters, so the chapter view reloads. Its drafts are kept. */
function showConnections(): void {
  settings.connected = true;
  one("#connecting").remove();
  if (settings.view === "chapters") location.reload();
  else void addConnections();
}

function showState(state: PageState): void {
  showStatus(state);
  for (const thread of state.threads) void showThread(thread).inserted.then(watchAnswers);
  showWaiting(state);
  showMarks(state.marks);
  if (state.connected && !settings.connected) showConnections();
  if (isFirstState) void followHash();
  isFirstState = false;
}

for (const start of [startNavigation, startCards, startSelection, startMarks, startStatus, startUnread, startKeys])
  start();
restoreComposers();
subscribe(showState, showDisconnected);
