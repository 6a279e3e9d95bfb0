import { existsSync } from "node:fs";
import { join } from "node:path";
import { claudeFolder } from "../../agents/claude/folders.js";
import type { Project } from "../../git/project.js";
import { CcrError } from "../../support/errors.js";
import { packagePath } from "../../support/package-path.js";
import { truncate } from "../../support/text.js";
import { sanitizeRule } from "../memory/rule.js";

/** A proposed skill that the user can accept or skip. */
export interface SkillDraft {
  kind: "skill";
  id: string;
  name: string;
  description: string;
  steps: string[];
  /** Rules made from the corrections that the user gave during this work. */
  guardrails: string[];
  /** The prompts that asked for this work. */
  evidence: { text: string; at: string }[];
  judgedBy: "model" | "patterns";
}

const SKILL_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

export function validateSkillName(name: string): string {
  if (!SKILL_NAME.test(name)) {
    throw new CcrError("USAGE", `"${truncate(name, 80)}" cannot name a skill. Use up to 64 of a-z, 0-9 and hyphens.`);
  }
  if (existsSync(packagePath("skill", name))) throw new CcrError("CONFLICT", `/${name} is ccr's. Choose another name.`);
  return name;
}

export function draftFile({ root }: Project, name: string, isGlobal: boolean): string {
  return join(isGlobal ? claudeFolder() : join(root, ".claude"), "skills", validateSkillName(name), "SKILL.md");
}

/** ccr writes the front matter itself, so a model's draft cannot grant itself tools or hooks. */
export function draftText({ name, description, steps, guardrails }: SkillDraft): string {
  const lines = [
    ...["---", `name: ${name}`, `description: ${JSON.stringify(sanitizeRule(description))}`, "---", ""],
    ...steps.map((step, index) => `${index + 1}. ${sanitizeRule(step)}`),
    ...(guardrails.length > 0 ? ["", "## Guardrails", "", ...guardrails.map((rule) => `- ${sanitizeRule(rule)}`)] : []),
  ];
  return lines.map((line) => `${line}\n`).join("");
}
