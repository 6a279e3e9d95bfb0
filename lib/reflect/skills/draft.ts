import { existsSync } from "node:fs";
import { join } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { packagePath } from "../../support/paths.js";
import { truncate } from "../../support/text.js";
import { asRule } from "../memory/rule.js";

/** A skill that waits for the user's word. */
export interface SkillDraft {
  kind: "skill";
  id: string;
  name: string;
  description: string;
  steps: string[];
  /** What the user had to correct while the work was done. */
  guardrails: string[];
  /** The prompts that asked for it. */
  evidence: { text: string; at: string }[];
  judgedBy: "model" | "patterns";
}

const SKILL_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

export function checkedName(name: string): string {
  if (!SKILL_NAME.test(name)) {
    throw new CcrError("USAGE", `"${truncate(name, 80)}" cannot name a skill. Use up to 64 of a-z, 0-9 and hyphens.`);
  }
  if (existsSync(packagePath("skill", name))) throw new CcrError("CONFLICT", `/${name} is ccr's. Choose another name.`);
  return name;
}

export function draftFile({ root }: Project, name: string, isGlobal: boolean): string {
  return join(isGlobal ? claudeFolder() : join(root, ".claude"), "skills", checkedName(name), "SKILL.md");
}

/** Code writes the front matter, so no draft can grant itself tools or hooks. */
export function draftText({ name, description, steps, guardrails }: SkillDraft): string {
  const lines = [
    ...["---", `name: ${name}`, `description: ${JSON.stringify(asRule(description))}`, "---", ""],
    ...steps.map((step, index) => `${index + 1}. ${asRule(step)}`),
    ...(guardrails.length > 0 ? ["", "## Guardrails", "", ...guardrails.map((rule) => `- ${asRule(rule)}`)] : []),
  ];
  return lines.map((line) => `${line}\n`).join("");
}
