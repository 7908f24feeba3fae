// Turns a JavaScript cell into an async function whose top-level declarations outlive it.
// No edit adds or removes a line break, so an error's line number is the cell's own.
import {
  type AnyNode,
  type BlockStatement,
  type ImportDeclaration,
  type Pattern,
  type Program,
  parse,
} from "acorn";
import { full, recursive, type WalkerCallback } from "acorn-walk";
import MagicString from "magic-string";

/** What a rewritten cell calls. */
export interface Hooks {
  /** Runs on each turn of each loop, and each call of a function. */
  poll(): void;
  /** Stands between each `await` and its operand. */
  wait(operand: unknown): Promise<unknown>;
  /** The line of the latest statement that has begun outside any function. */
  line?: number;
  /** Imports a module, and checks that it has these exports. */
  load(specifier: string, exports?: string[]): Promise<object>;
}

export type CellFunction = (hooks: Hooks) => Promise<{ value: unknown } | undefined>;

export interface Rewritten {
  /** Evaluates to a CellFunction. */
  code: string;
  /** The names that the cell declares, which must exist around the function. */
  names: string[];
}

const HOOKS = "$sampan$";

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "ObjectPattern":
      return pattern.properties.flatMap((p) => namesIn(p.type === "Property" ? p.value : p));
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

function importAsAssignments({ source, specifiers }: ImportDeclaration): string {
  const load = (exports: string) => `await ${HOOKS}.load(${source.raw}, [${exports}])`;
  const assignments = specifiers.map((specifier) => {
    const { name } = specifier.local;
    if (specifier.type === "ImportNamespaceSpecifier") return `${name} = ${load("")};`;
    const imported = specifier.type === "ImportSpecifier" ? specifier.imported : undefined;
    const key = imported?.type === "Literal" ? imported.raw : `"${imported?.name ?? "default"}"`;
    return `${name} = (${load(`${key}`)})[${key}];`;
  });
  return assignments.join(" ") || `${load("")};`;
}

/** Takes a node after those inside it, so that what it adds goes around theirs. */
function addHooks(node: AnyNode, text: MagicString): void {
  const surround = ({ start, end }: AnyNode, before: string, after: string) =>
    text.prependRight(start, before).appendLeft(end, after);
  switch (node.type) {
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
      surround(node.body, `{${HOOKS}.poll();`, "}");
      break;
    case "ArrowFunctionExpression":
    case "FunctionDeclaration":
    case "FunctionExpression":
      if (node.expression) surround(node.body, `(${HOOKS}.poll(), `, ")");
      else text.appendLeft(node.body.start + 1, `${HOOKS}.poll();`);
      break;
    case "AwaitExpression":
      surround(node.argument, ` ${HOOKS}.wait((`, "))");
      break;
    case "ImportExpression":
      text.update(node.start, node.start + "import".length, `${HOOKS}.load`);
      break;
    case "ExportAllDeclaration":
    case "ExportDefaultDeclaration":
    case "ExportNamedDeclaration": {
      const error = new SyntaxError("a cell needs no export: later cells see what it declares");
      throw Object.assign(error, { loc: node.loc?.start });
    }
  }
}

/** WebKit's stack traces have no lines for evaluated code. */
function markLines(program: Program, text: MagicString): void {
  const mark = ({ body }: Program | BlockStatement, _state: null, walk: WalkerCallback<null>) => {
    for (const statement of body) {
      walk(statement, null);
      text.prependRight(statement.start, `;${HOOKS}.line = ${statement.loc?.start.line};`);
    }
  };
  recursive(program, null, { Program: mark, BlockStatement: mark, Function() {} });
}

/** Throws a SyntaxError whose `loc` says where. */
export function rewrite(source: string): Rewritten {
  const program = parse(source, { ecmaVersion: "latest", sourceType: "module", locations: true });
  const text = new MagicString(source);
  const names: string[] = [];
  let hoisted = "";

  full(program, (node) => addHooks(node, text));
  for (const node of program.body) {
    const { start, end } = node;
    const beforeSemicolon = source[end - 1] === ";" ? end - 1 : end;
    if (node.type === "VariableDeclaration" && !node.kind.endsWith("using")) {
      for (const { id, init } of node.declarations) {
        names.push(...namesIn(id));
        if (!init && node.kind === "let") text.appendLeft(id.end, " = undefined");
      }
      text.update(start, start + node.kind.length, "void (").appendLeft(beforeSemicolon, ");");
    } else if (node.type === "ClassDeclaration") {
      names.push(node.id.name);
      text.prependRight(start, `${node.id.name} = `).appendLeft(end, ";");
    } else if (node.type === "FunctionDeclaration") {
      // A function left as a declaration would hide any later version of itself from this cell.
      const define = `${HOOKS}${node.id.name}`;
      names.push(node.id.name);
      hoisted += `${define}();`;
      text.prependRight(start, `function ${define}() {${node.id.name} = `).appendLeft(end, "}");
    } else if (node.type === "ImportDeclaration") {
      names.push(...node.specifiers.map(({ local }) => local.name));
      const lineBreaks = source.slice(start, end).replace(/[^\n]/g, "");
      text.update(start, end, importAsAssignments(node) + lineBreaks);
    } else if (node.type === "ExpressionStatement" && node === program.body.at(-1)) {
      // Boxed, so that a promise is shown and not awaited.
      text.prependRight(start, "return {value: (").appendLeft(beforeSemicolon, ")}");
    }
  }
  markLines(program, text);
  return { code: `async (${HOOKS}) => {${hoisted}${text}\n}`, names };
}
