import { locateProject } from "../../lib/git/locate.js";
import { stateDirOf } from "../../lib/live/store/log.js";
import { startOrStopServers } from "../../lib/live/switch.js";
import { userStateFolder } from "../../lib/state/layout.js";
import { isOffEverywhere, isOn, setSwitch } from "../../lib/state/switches.js";
import { escapeControls } from "../../lib/support/text.js";
import type { Context } from "../context.js";
import { drainPrompts } from "./reflect/drain.js";

interface SwitchOptions {
  global?: boolean;
}

async function switchTo(to: boolean, { global = false }: SwitchOptions, { cwd, warn, print }: Context): Promise<void> {
  const place = locateProject(cwd);
  const { root, stateDir } = place;
  setSwitch(global ? userStateFolder() : stateDir, to);
  await startOrStopServers(({ folder }) => global || stateDirOf(folder) === stateDir, warn);
  if (!to) await drainPrompts(place, warn);
  if (to && !isOn(stateDir)) {
    warn(
      isOffEverywhere()
        ? "It is still off for all projects. Run ccr on --global."
        : "It is still off in this project. Run ccr on.",
    );
  }
  await print({ on: isOn(stateDir) }, () => [
    `ccr is ${to ? "on" : "off"} ${global ? "for all projects" : `in ${escapeControls(root)}`}.`,
  ]);
}

export const on = (options: SwitchOptions, context: Context): Promise<void> => switchTo(true, options, context);
export const off = (options: SwitchOptions, context: Context): Promise<void> => switchTo(false, options, context);
