import { unique } from "../support/collections.js";
import { ANY_KEY, CALL_SIGNATURE, CONSTRUCTOR, FOREIGN, type Expr, type Operation } from "./expr.js";
import type { Module, Node } from "./language.js";
import { Names } from "./names.js";
import { Declaration, dotted, type Outline } from "./outline.js";
import type { Snapshot } from "./snapshot.js";
import { descendants, expressionOf } from "./syntax.js";

/** What an expression can turn out to be. An empty list of targets is "unknown", which is less than "foreign". */
export type Target = Declaration | Module | { holds: Target } | typeof FOREIGN;

interface Answer {
  targets: Target[];
  /** Set when a file was lacking: the round of loading after which the answer is stale. */
  askedAgainIn: number | null;
}

const MAX_DEPTH = 120;
const MAX_TARGETS = 60;
const MAX_RETURNS = 4;

export function declarationsIn(targets: readonly Target[]): Declaration[] {
  return targets.filter((target) => target instanceof Declaration);
}

/** Whether something of the project's was found. A namespace does not count: any dotted name may be one. */
export function isFound(targets: readonly Target[]): boolean {
  return targets.some((target) => target instanceof Declaration || "path" in target);
}

/** Finds what expressions stand for on one side of the diff, from declared types and initial values alone. */
export class Resolver {
  readonly names: Names;
  private readonly memos = new Map<object, Map<string, Answer>>();
  private readonly containers = new Map<Target, Target>();
  private depth = 0;

  constructor(readonly snapshot: Snapshot) {
    this.names = new Names(this);
  }

  evaluate(expr: Expr, file: Outline): Target[] {
    if (!expr || this.depth > MAX_DEPTH) return [];
    this.depth++;
    try {
      if (typeof expr === "function") return this.evaluate(expr(), file);
      if ("op" in expr) return unique(this.operate(expr, file)).slice(0, MAX_TARGETS);
      if ("length" in expr) return unique(expr.flatMap((part) => this.evaluate(part, file)));
      const opened = file.openedBy(expr);
      return opened ? [opened] : this.evaluate(expressionOf(file.language, expr), file);
    } finally {
      this.depth--;
    }
  }

  /** Follows imports and re-exports to what they stand for. */
  unalias(declarations: readonly Declaration[]): Target[] {
    return declarations.flatMap((declaration) => (declaration.isAlias ? this.typeOf(declaration) : [declaration]));
  }

  /** For a key like `{ a }`, which only passes a name on: what that name stands for. */
  behind(target: Target): Target[] {
    const isShorthand = target instanceof Declaration && target.facts.name?.id === target.node.id;
    return isShorthand ? this.typeOf(target) : [target];
  }

  typeOf(declaration: Declaration): Target[] {
    const { facts, outline } = declaration;
    return this.memo(declaration, "type", () => this.evaluate([facts.type, facts.bases], outline));
  }

  basesOf(type: Declaration): Target[] {
    return this.memo(type, "bases", () => this.evaluate(type.facts.bases, type.outline));
  }

  ownersOf(declaration: Declaration): Target[] {
    return this.memo(declaration, "owner", () => this.evaluate(declaration.owner, declaration.outline));
  }

  /** The members called `name`. What a container holds is asked last, and never for a name that containers have. */
  member(targets: readonly Target[], name: string, from: Outline): Target[] {
    const direct = targets.flatMap((target) => ("holds" in target ? [] : this.memberOf(target, name, from)));
    const containers = targets.filter((target) => "holds" in target);
    if (containers.length === 0 || isFound(direct)) return direct;
    if (from.language.builtIns.has(name)) return containers;
    const held = containers.map(({ holds }) => holds);
    return [...direct, ...this.member(held, name, from).filter((found) => isFound([found]))];
  }

  /**
   * Keeps a result, and cuts cycles short: a question that comes up while it is being answered has no targets. A result
   * that lacked a file is kept only until more files are loaded.
   */
  memo(subject: object, question: string, compute: () => Target[]): Target[] {
    const { project } = this.snapshot;
    const answers = this.memos.get(subject) ?? new Map<string, Answer>();
    this.memos.set(subject, answers);
    const known = answers.get(question);
    if (known && project.round < (known.askedAgainIn ?? Infinity)) {
      if (known.askedAgainIn !== null) project.waits++;
      return known.targets;
    }
    answers.set(question, { targets: [], askedAgainIn: null });
    const before = project.waits;
    const targets = unique(compute()).slice(0, MAX_TARGETS);
    answers.set(question, { targets, askedAgainIn: project.waits === before ? null : project.round + 1 });
    return targets;
  }

  private operate(expr: Operation, file: Outline): Target[] {
    switch (expr.op) {
      case "name":
        return this.names.lookUp(expr, file);
      case "member":
        return this.member(this.evaluate(expr.of, file), expr.name, file);
      case "call":
        return this.evaluate(expr.of, file).flatMap((callee) => this.call(callee));
      case "parameter":
        return this.evaluate(expr.of, file).flatMap((callee) => this.parameter(callee, expr.index));
      case "holding":
        return this.evaluate(expr.of, file).flatMap((held) => (held === FOREIGN ? [] : [this.containerOf(held)]));
      case "item":
        return this.evaluate(expr.of, file).flatMap((container) => this.item(container));
      case "self":
        return this.selfAt(expr.at, file);
      case "super":
        return declarationsIn(this.selfAt(expr.at, file)).flatMap((type) => this.basesOf(type));
      case "module":
        return [this.names.module(expr.specifier, file) ?? FOREIGN];
      case "namespace":
        return [{ namespace: expr.name }];
      case "foreign":
        return [FOREIGN];
    }
  }

  private memberOf(target: Exclude<Target, { holds: Target }>, name: string, from: Outline): Target[] {
    if (!(target instanceof Declaration)) {
      if ("path" in target) return this.names.inFile(target.path, name, from.language);
      if (!("namespace" in target)) return [FOREIGN];
      const found = this.names.inNamespace(target.namespace, name, from);
      return found.length > 0 ? found : [{ namespace: dotted(target.namespace, name) }];
    }
    if (target.kind === "namespace" && target.outline.language.homes) {
      return this.memberOf({ namespace: target.fullName }, name, from);
    }
    return this.memo(target, `.${name}`, () => {
      // A getter or a property reads like its result.
      if (target.kind === "function") return this.member(this.resultOf(target), name, from);
      const own = target.kind === "variable" ? [] : this.names.inside(target, name);
      if (own.length > 0) return own;
      const parts = this.names.partsOf(target);
      const types = parts.flatMap((part) => this.typeOf(part));
      const inherited = this.member(types, name, from);
      return isFound(inherited) ? inherited : [...inherited, ...(target.members.get(ANY_KEY) ?? [])];
    });
  }

  private resultOf(callee: Declaration): Target[] {
    return this.memo(callee, "result", () => {
      const { facts, outline } = callee;
      const declared = this.evaluate(facts.result, outline);
      if (declared.length > 0) return declared;
      const returns = descendants(facts.body, "return_statement")
        .filter((statement) => outline.scopeAt(statement.startIndex) === callee)
        .slice(-MAX_RETURNS);
      return this.evaluate([facts.body, returns.map((statement) => statement.firstNamedChild)], outline);
    });
  }

  /** The functions that run when `target` is called. */
  private signatures(target: Target): Declaration[] {
    if (!(target instanceof Declaration)) return [];
    if (target.kind === "function") return [target];
    const inherited = (): Target[] => this.typeOf(target).flatMap((type) => this.signatures(type));
    return target.members.get(CALL_SIGNATURE) ?? declarationsIn(this.memo(target, "signatures", inherited));
  }

  private call(callee: Target): Target[] {
    const signatures = this.signatures(callee);
    // Calling a class makes one of it, and a container's method mostly gives more of what it holds.
    return signatures.length > 0 ? signatures.flatMap((signature) => this.resultOf(signature)) : [callee];
  }

  private parameter(callee: Target, index: number): Target[] {
    if (!(callee instanceof Declaration)) return "holds" in callee || callee === FOREIGN ? [callee] : [];
    return this.memo(callee, `parameter ${index}`, () => {
      const constructors = declarationsIn(this.memberOf(callee, CONSTRUCTOR, callee.outline));
      const signatures = callee.kind === "type" && constructors.length > 0 ? constructors : this.signatures(callee);
      return signatures.flatMap(({ parameters }) => {
        const found = parameters.find(({ facts }, at) => at === index || (at < index && facts.place === "rest"));
        if (!found) return [];
        return found.facts.place === "rest" ? this.item(found) : this.typeOf(found);
      });
    });
  }

  /** What is no container, like an awaited value that was no promise, is its own item. */
  private item(container: Target): Target[] {
    if ("holds" in container) return [container.holds];
    if (!(container instanceof Declaration) || container.kind !== "variable") return [container];
    return this.memo(container, "item", () => this.typeOf(container).flatMap((type) => this.item(type)));
  }

  private containerOf(held: Target): Target {
    const container = this.containers.get(held) ?? { holds: held };
    this.containers.set(held, container);
    return container;
  }

  private selfAt(node: Node, file: Outline): Target[] {
    let literal: Declaration | null = null;
    for (let scope: Declaration | null = file.scopeAt(node.startIndex); scope; scope = scope.scope) {
      if (scope.isOutsideOwner) return this.ownersOf(scope);
      if (scope.kind !== "type") continue;
      // Inside an object literal in a class, `this` is mostly the class.
      if (scope.name || file.language.implicitSelf) return [scope];
      literal ??= scope;
    }
    return literal ? [literal] : [];
  }
}
