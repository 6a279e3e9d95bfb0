import * as z from "zod/mini";
import { choice, setting, userSetting, wholeNumber } from "./setting.js";

const webAddress = z.string().check(
  z.trim(),
  z.refine((text) => text === "" || (/^https?:\/\//i.test(text) && URL.canParse(text)), "must be an http(s) address"),
);

/** The first three say where a token goes, so no repository may set them. */
export const FORGE = {
  type: userSetting(choice(["auto", "github", "gitea", "forgejo"]), "auto", "The kind of forge that the remote is on"),
  api: userSetting(webAddress, "", "The address of the forge's API, on the remote's own host"),
  remote: userSetting(z.string(), "", "The git remote that pull requests are opened against"),
  maxChangedLines: setting(wholeNumber, 500, "A larger pull request is reviewed only with --force; 0 lifts the limit"),
};
