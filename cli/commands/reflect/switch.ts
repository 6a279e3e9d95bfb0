import { locateProject } from "../../../lib/git/locate.js";
import { statePath, userStatePath } from "../../../lib/state/layout.js";
import { isCaptureOn, isOn, setSwitch } from "../../../lib/state/switches.js";
import { escapeControls } from "../../../lib/support/text.js";
import type { Context } from "../../context.js";
import { drainPrompts } from "./drain.js";

interface SwitchOptions {
  global?: boolean;
}

async function switchTo(to: boolean, { global = false }: SwitchOptions, { cwd, warn, print }: Context): Promise<void> {
  const place = locateProject(cwd);
  const { root, stateDir } = place;
  setSwitch(global ? userStatePath("reflect/") : statePath(stateDir, "reflect/"), to);
  if (!to) await drainPrompts(place, warn);
  const isCapturing = isCaptureOn(stateDir);
  if (to && !isOn(stateDir)) warn("All of ccr is off here, so nothing is captured. Run ccr on.");
  else if (to && !isCapturing) warn(`It is still off here. Run ccr reflect on${global ? "" : " --global"}.`);
  await print({ capture: isCapturing }, () => [
    `Capturing corrections is ${to ? "on" : "off"} ${global ? "for all projects" : `in ${escapeControls(root)}`}.`,
  ]);
}

export const on = (options: SwitchOptions, context: Context): Promise<void> => switchTo(true, options, context);
export const off = (options: SwitchOptions, context: Context): Promise<void> => switchTo(false, options, context);
