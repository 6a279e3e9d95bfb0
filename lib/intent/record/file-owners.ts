import { dirname } from "node:path";
import { findWorkTree, type ProjectLocation } from "../../git/locate.js";
import { openProject, type Project } from "../../git/project.js";
import { isOn } from "../../state/switches.js";
import { debug } from "../../support/debug.js";
import { relativePathInside } from "../../support/file-paths.js";
import type { AgentInstaller, InstallScope } from "../../agents/agent.js";
import type * as Installers from "../../agents/installers.js";

export interface OwnedFile {
  project: Project;
  /** From the project's root. */
  file: string;
}

/** Whether the user has installed ccr for that repository, or for all. A settings file that cannot be read says no. */
function isInstalledFor(place: ProjectLocation): boolean {
  const isIn = (installer: AgentInstaller, scope: InstallScope): boolean => {
    try {
      const { state, pluginEnabled } = installer.inspect(scope);
      return state !== "absent" || pluginEnabled;
    } catch {
      return false;
    }
  };
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few edits are in another repository
  const { INSTALLERS } = require("../../agents/installers.js") as typeof Installers;
  return INSTALLERS.some((installer) => isIn(installer, place) || isIn(installer, "global"));
}

/** Finds the project that each edited file belongs to, which need not be the one where the session began. */
export class FileOwners {
  private readonly byFolder = new Map<string, Project | null>();
  private readonly byRoot = new Map<string, Project | null>();

  constructor(readonly home: Project) {
    this.byRoot.set(home.root, home);
  }

  projectAt(folder: string): Project | null {
    if (!this.byFolder.has(folder)) this.byFolder.set(folder, this.open(folder));
    return this.byFolder.get(folder) ?? null;
  }

  /** Null for a file that must have no entry: outside every project, sensitive, or left out. `path` is real. */
  of(path: string): OwnedFile | null {
    const project = this.projectAt(dirname(path));
    const file = project && relativePathInside(project.root, path);
    const skip = (why: string): null => {
      debug("record", () => `${path}: no entry, since ${why}`);
      return null;
    };
    if (!project || !file) return skip("it is outside every project where ccr is on");
    if (project.rules.isLeftOut(file)) return skip("it is excluded");
    return project.rules.isSensitive(file) ? skip("it is sensitive") : { project, file };
  }

  isSensitive(path: string): boolean {
    const { root, rules } = this.projectAt(dirname(path)) ?? this.home;
    return rules.isSensitive(relativePathInside(root, path) ?? path);
  }

  /** The project's other work trees, their submodules and the repositories inside it count as the project. */
  private hasOptedIn(place: ProjectLocation): boolean {
    const { root, stateDir, repo } = this.home;
    const isSubmodule = repo && relativePathInside(repo.commonDir, place.stateDir);
    return (
      place.stateDir === stateDir || !!isSubmodule || !!relativePathInside(root, place.root) || isInstalledFor(place)
    );
  }

  private open(folder: string): Project | null {
    const place = findWorkTree(folder);
    if (!place) return folder === this.home.root || relativePathInside(this.home.root, folder) ? this.home : null;
    if (!this.byRoot.has(place.root)) {
      const isWanted = isOn(place.stateDir) && this.hasOptedIn(place);
      this.byRoot.set(place.root, isWanted ? openProject(place, this.home.warn) : null);
    }
    return this.byRoot.get(place.root) ?? null;
  }
}
