// The studio's page. Each panel listens to store.js, which talks to the server.
import { startActions } from "./actions.js";
import { startBanners } from "./banners.js";
import { startChanges } from "./changes.js";
import { startDecision } from "./decision.js";
import { startDock } from "./dock.js";
import { startGame } from "./game.js";
import { startMap } from "./map.js";
import { startNewScenario } from "./new_scenario.js";
import { startScenarios } from "./scenarios.js";
import { startSituation } from "./situation.js";
import { poll, refresh } from "./store.js";
import { startToolbar } from "./toolbar.js";
import { startWhyNot } from "./why_not.js";

startToolbar();
startBanners();
startSituation();
startActions();
startDecision();
startWhyNot();
startMap();
startDock();
startGame();
startScenarios();
startNewScenario();
startChanges();
refresh();
poll();
