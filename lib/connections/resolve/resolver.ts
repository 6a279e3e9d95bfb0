// The resolver finds the declaration that an expression refers to. It runs no compiler: it follows imports, declared
// types and initial values. Take `send` in the last line here:
//
//   // mailer.ts
//   export class Mailer { send() {} }
//   export function connect() { return new Mailer(); }
//
//   // signup.ts
//   import { connect } from "./mailer";
//   const mailer = connect();
//   mailer.send();
//
// The language's tables turn `mailer.send` into member(`mailer`, "send"), which is evaluated from the inside out:
//
// 1. The name `mailer` is looked up in the scopes around it (name-lookup.ts). It is a variable.
// 2. A variable has the members of its type or, with no declared type, of its value: call(`connect`).
// 3. `connect` is an import, so it is looked up among the exports of mailer.ts.
// 4. That function declares no result, so its return statement is evaluated. Calling a class gives the class.
// 5. `Mailer` has a member `send`, so the result is the declaration `Mailer.send`.
//
// test/connections/typescript.test.ts runs this example.

import { unique } from "../../support/collections.js";
import type { ProjectSide } from "../load/project-side.js";
import { ANY_KEY, CALL_SIGNATURE, CONSTRUCTOR, FOREIGN, type Expr, type Operation } from "../parse/expr.js";
import type { Node } from "../parse/language.js";
import { CodeDeclaration, dotted, type ParsedFile } from "../parse/parsed-file.js";
import { descendants, expressionOf } from "../parse/syntax.js";
import { declarationsIn, isFound, isInProject, NameLookup, type Evaluator, type Referent } from "./name-lookup.js";

const MAX_DEPTH = 120;
const MAX_REFERENTS = 60;
const MAX_RETURNS = 4;

/** Drops repeats, and all after MAX_REFERENTS. */
function limited(referents: Referent[]): Referent[] {
  return referents.length < 2 ? referents : unique(referents).slice(0, MAX_REFERENTS);
}

/** Resolves expressions on one side of the diff. */
export class Resolver implements Evaluator {
  readonly names: NameLookup;
  private readonly containers = new Map<Referent, Referent[]>();
  private depth = 0;

  constructor(readonly side: ProjectSide) {
    this.names = new NameLookup(this);
  }

  evaluate(expr: Expr, file: ParsedFile): Referent[] {
    if (!expr || this.depth > MAX_DEPTH) return [];
    this.depth++;
    try {
      if (typeof expr === "function") return this.evaluate(expr(), file);
      if ("op" in expr) return limited(this.evaluateOperation(expr, file));
      if ("length" in expr) return unique(expr.flatMap((part) => this.evaluate(part, file)));
      const opened = file.openedBy(expr);
      return opened ? [opened] : this.evaluate(expressionOf(file.language, expr), file);
    } finally {
      this.depth--;
    }
  }

  /** Follows imports and re-exports to what they refer to. */
  unalias(declarations: readonly CodeDeclaration[]): Referent[] {
    return declarations.flatMap((declaration) => (declaration.isAlias ? this.typeOf(declaration) : [declaration]));
  }

  /** Follows a shorthand key like `{ a }` to what `a` refers to. */
  followShorthand(referent: Referent): Referent[] {
    const isShorthand = referent instanceof CodeDeclaration && referent.facts.name?.id === referent.node.id;
    return isShorthand ? this.typeOf(referent) : [referent];
  }

  typeOf(declaration: CodeDeclaration): Referent[] {
    const { facts, file } = declaration;
    return this.memo(declaration, "type", () => this.evaluate([facts.type, facts.bases], file));
  }

  basesOf(type: CodeDeclaration): Referent[] {
    return this.memo(type, "bases", () => this.evaluate(type.facts.bases, type.file));
  }

  ownersOf(declaration: CodeDeclaration): Referent[] {
    return this.memo(declaration, "owner", () => this.evaluate(declaration.owner, declaration.file));
  }

  /** The members called `name`. A container's items are searched last, and never for a built-in name such as `map`. */
  member(referents: readonly Referent[], name: string, from: ParsedFile): Referent[] {
    const direct = referents.flatMap((referent) => ("holds" in referent ? [] : this.memberOf(referent, name, from)));
    const containers = referents.filter((referent) => "holds" in referent);
    if (containers.length === 0 || isFound(direct)) return direct;
    if (from.language.builtIns.has(name)) return containers;
    const held = containers.map(({ holds }) => holds);
    return [...direct, ...this.member(held, name, from).filter(isInProject)];
  }

  /** Caches a result. A recursive request for the same result gets an empty list, which ends the cycle. */
  memo(subject: object, key: string, compute: () => Referent[]): Referent[] {
    return this.side.cache.get(subject, key, () => limited(compute()), []);
  }

  private evaluateOperation(expr: Operation, file: ParsedFile): Referent[] {
    switch (expr.op) {
      case "name":
        return this.names.lookUp(expr, file);
      case "member":
        return this.member(this.evaluate(expr.of, file), expr.name, file);
      case "call":
        return this.evaluate(expr.of, file).flatMap((callee) => this.call(callee));
      case "parameter":
        return this.evaluate(expr.of, file).flatMap((callee) => this.parameter(callee, expr.index));
      case "keyword":
        return declarationsIn(this.evaluate(expr.of, file)).flatMap((callee) => this.keyword(callee, expr.name));
      case "container":
        return this.evaluate(expr.of, file)
          .filter((held) => held !== FOREIGN || expr.position !== undefined)
          .map((held) => this.containerOf(held, expr.position));
      case "item":
        return this.evaluate(expr.of, file).flatMap((container) => this.item(container, expr.position));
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

  private memberOf(referent: Exclude<Referent, { holds: Referent }>, name: string, from: ParsedFile): Referent[] {
    if (!(referent instanceof CodeDeclaration)) {
      if ("path" in referent) return this.names.inFile(referent.path, name, from.language);
      if (!("namespace" in referent)) return [FOREIGN];
      const found = this.names.inNamespace(referent.namespace, name, from);
      return found.length > 0 ? found : [{ namespace: dotted(referent.namespace, name) }];
    }
    if (referent.kind === "namespace" && referent.file.language.candidateFiles) {
      return this.memberOf({ namespace: referent.fullName }, name, from);
    }
    return this.memo(referent, `.${name}`, () => {
      // A getter or a property has the members of its result.
      if (referent.kind === "function") return this.member(this.resultOf(referent), name, from);
      const own = referent.kind === "variable" ? [] : this.names.inside(referent, name);
      if (own.length > 0) return own;
      const parts = this.names.partsOf(referent);
      const types = parts.flatMap((part) => this.typeOf(part));
      const inherited = this.member(types, name, from);
      return isFound(inherited) ? inherited : [...inherited, ...(referent.members.get(ANY_KEY) ?? [])];
    });
  }

  private resultOf(callee: CodeDeclaration): Referent[] {
    return this.memo(callee, "result", () => {
      const { facts, file } = callee;
      const declared = this.evaluate(facts.result, file);
      if (declared.length > 0) return declared;
      const returns = descendants(facts.body, "return_statement")
        .filter((statement) => file.scopeAt(statement.startIndex) === callee)
        .slice(-MAX_RETURNS);
      return this.evaluate([facts.body, returns.map((statement) => statement.firstNamedChild)], file);
    });
  }

  /** The functions that run when `referent` is called. */
  private signatures(referent: Referent): CodeDeclaration[] {
    if (!(referent instanceof CodeDeclaration)) return [];
    if (referent.kind === "function") return [referent];
    const inherited = (): Referent[] => this.typeOf(referent).flatMap((type) => this.signatures(type));
    return referent.members.get(CALL_SIGNATURE) ?? declarationsIn(this.memo(referent, "signatures", inherited));
  }

  private call(callee: Referent): Referent[] {
    const signatures = this.signatures(callee);
    // Calling a class gives an instance of it. A container's method usually gives the same kind of container.
    return signatures.length > 0 ? signatures.flatMap((signature) => this.resultOf(signature)) : [callee];
  }

  /** Like `signatures`, but a type has those of its constructors. */
  private calledBy(callee: CodeDeclaration): CodeDeclaration[] {
    const constructors = callee.kind === "type" ? declarationsIn(this.memberOf(callee, CONSTRUCTOR, callee.file)) : [];
    return constructors.length > 0 ? constructors : this.signatures(callee);
  }

  /** A type with no constructor, such as a data class, takes its fields as keywords. */
  private keyword(callee: CodeDeclaration, name: string): Referent[] {
    const signatures = this.calledBy(callee);
    if (callee.kind === "type" && signatures.length === 0) return this.memberOf(callee, name, callee.file);
    return signatures.flatMap(({ parameters }) => parameters.filter((found) => found.name === name));
  }

  private parameter(callee: Referent, index: number): Referent[] {
    if (!(callee instanceof CodeDeclaration)) return "holds" in callee || callee === FOREIGN ? [callee] : [];
    return this.memo(callee, `parameter ${index}`, () => {
      return this.calledBy(callee).flatMap(({ parameters }) => {
        const found = parameters.find(({ facts }, at) => at === index || (at < index && facts.place === "rest"));
        if (!found) return [];
        return found.facts.place === "rest" ? this.item(found) : this.typeOf(found);
      });
    });
  }

  /** The item type of a container. Anything else, like an awaited value that is not a promise, is returned as it is. */
  private item(container: Referent, position?: number): Referent[] {
    if ("holds" in container)
      return (container.position ?? position) === (position ?? container.position) ? [container.holds] : [];
    if (!(container instanceof CodeDeclaration) || container.kind !== "variable") return [container];
    return this.memo(container, `item ${position}`, () =>
      this.typeOf(container).flatMap((type) => this.item(type, position)),
    );
  }

  /** Equal containers are one object, so that lists of referents can drop repeats. */
  private containerOf(held: Referent, position?: number): Referent {
    const known = this.containers.get(held) ?? [];
    this.containers.set(held, known);
    return (known[(position ?? -1) + 1] ??= { holds: held, position });
  }

  private selfAt(node: Node, file: ParsedFile): Referent[] {
    let literal: CodeDeclaration | null = null;
    for (let scope: CodeDeclaration | null = file.scopeAt(node.startIndex); scope; scope = scope.scope) {
      if (scope.isOutsideOwner) return this.ownersOf(scope);
      if (scope.kind !== "type") continue;
      // Inside an object literal in a class, `this` is mostly the class.
      if (scope.name || file.language.implicitSelf) return [scope];
      literal ??= scope;
    }
    return literal ? [literal] : [];
  }
}
