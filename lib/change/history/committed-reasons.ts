import type { Project } from "../../git/project.js";
import type { Repo } from "../../git/run.js";
import { fingerprintOf } from "../../intent/match/fingerprint.js";
import { Store } from "../../intent/store/store.js";
import { pastReasons, type PastReason } from "./line-reason.js";
import { LineTracer, type TraceOptions } from "./line-tracer.js";

/** Some lines of a file as a commit has it. Positions count from 0. */
export interface CommittedLines {
  path: string;
  lines: readonly string[];
  positions: readonly number[];
}

/** For each position of each file, the reasons that its line has had, newest first. */
export async function committedReasons(
  project: Project,
  { repo, commit, ...options }: { repo: Repo; commit: string } & TraceOptions,
  files: readonly CommittedLines[],
): Promise<PastReason[][][]> {
  const tracer = new LineTracer(project, new Store(project.stateDir, project.warn), "reasons");
  let asked = 0;
  const wanted = files.map(({ path, lines, positions }) =>
    positions.map((at) => ({
      asked: asked++,
      commit,
      path,
      line: at + 1,
      fingerprint: fingerprintOf(lines[at] ?? ""),
    })),
  );
  await tracer.trace(repo, wanted.flat(), options);
  return wanted.map((lines) => lines.map((line) => pastReasons(tracer.versionsOf(line.asked))));
}
