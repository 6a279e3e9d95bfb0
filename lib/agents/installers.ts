import type { AgentInstaller } from "./agent.js";
import { claudeInstaller } from "./claude/installer.js";

/** The agent that `ccr init` and `ccr status` report on. */
export const DEFAULT_INSTALLER = claudeInstaller;

export const INSTALLERS: readonly AgentInstaller[] = [claudeInstaller];
