// Prints what the TypeScript compiler finds, for javascript_test.go.
// Input: {"dir", "files": [all sources], "checked": [those whose calls are wanted; null for components]}.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";

const { dir, files, checked } = JSON.parse(fs.readFileSync(0, "utf8"));
const lineAt = (node, offset) => node.getSourceFile().getLineAndCharacterOfPosition(offset).line + 1;
const relative = (node) => path.relative(dir, node.getSourceFile().fileName);
const visit = (node, each) => (each(node), ts.forEachChild(node, (child) => void visit(child, each)));
const isCode = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node));
const isRequire = (node) => node && ts.isCallExpression(node) && node.expression.getText() === "require";
const isWrapped = (node) => (ts.isCallExpression(node) || ts.isTaggedTemplateExpression(node)) && !isRequire(node);
const isNamedType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node.parent);
const nameOf = (node) => (ts.isConstructorDeclaration(node) ? "constructor" : node.name ? (node.name.text ?? node.name.getText()) : "default");

function isOverload(node) {
  const siblings = node.parent.members ?? node.parent.statements ?? [];
  const next = siblings[siblings.indexOf(node) + 1];
  return !node.body && next?.kind === node.kind && nameOf(next) === nameOf(node);
}

// definedName returns the name that a node defines, if it is a definition.
function definedName(node) {
  const K = ts.SyntaxKind;
  switch (node.kind) {
    case K.ClassDeclaration: case K.InterfaceDeclaration: case K.TypeAliasDeclaration: case K.EnumDeclaration: case K.PropertyDeclaration:
      return nameOf(node);
    case K.ModuleDeclaration:
      return !(node.flags & ts.NodeFlags.GlobalAugmentation) && !ts.isModuleDeclaration(node.parent) && nameOf(node);
    case K.FunctionDeclaration: case K.MethodDeclaration: case K.Constructor:
      return !isOverload(node) && nameOf(node);
    case K.GetAccessor: case K.SetAccessor:
      return (ts.isClassLike(node.parent) || ts.isObjectLiteralExpression(node.parent)) && nameOf(node);
    case K.MethodSignature:
      return isNamedType(node.parent) && !isOverload(node) && nameOf(node);
    case K.PropertySignature:
      return isNamedType(node.parent) && node.type?.kind === K.FunctionType && nameOf(node);
    case K.PropertyAssignment:
      return isCode(node.initializer) && nameOf(node);
    case K.ExportAssignment:
      return (isCode(node.expression) || isWrapped(node.expression)) && "default";
    case K.VariableDeclaration: {
      const statement = node.parent.parent, value = node.initializer;
      const top = ts.isVariableStatement(statement) && (ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent));
      const imported = isRequire(value) || (value && ts.isPropertyAccessExpression(value) && isRequire(value.expression));
      return ts.isIdentifier(node.name) && !imported && (top || isCode(value)) && nameOf(node);
    }
    case K.BinaryExpression: {
      if (node.operatorToken.kind !== K.EqualsToken) return;
      const left = node.left.getText();
      if (!isCode(node.right) && (!isWrapped(node.right) || left.includes(".prototype."))) return;
      return left === "module.exports" ? "default" : left.match(/^(?:(?:module\.)?exports|[\w$]+\.prototype)\.([\w$]+)$/)?.[1];
    }
    case K.CallExpression: {
      const hook = node.expression.getText().match(/^(?:(?:test|it|t)\.)?((?:before|after)(?:Each|All)?)$/);
      if (hook) return hook[1];
      return node.arguments.length > 1 && /^["'`]/.test(node.arguments[0].getText()) &&
        /^(it|test)($|\.(only|skip|each|for|concurrent|sequential|serial|skipIf|runIf|fails|failing)\b)/.test(node.expression.getText()) && "(test)";
    }
  }
}

function firstLine(node) {
  const decorator = ts.canHaveDecorators(node) && ts.getDecorators(node)?.at(-1);
  return lineAt(node, decorator ? ts.skipTrivia(node.getSourceFile().text, decorator.end) : node.getStart());
}

const definitions = [];
const codeOf = checked ? (file, text) => text : (await import("./components.js")).onlyScripts;
for (const file of files) {
  const source = ts.createSourceFile(path.join(dir, file), codeOf(file, fs.readFileSync(path.join(dir, file), "utf8")), ts.ScriptTarget.Latest, true);
  visit(source, (node) => {
    const name = definedName(node);
    if (name) definitions.push(`${file} ${name} ${firstLine(node)}-${lineAt(node, node.end)}`);
  });
}

if (!checked) {
  await new Promise((done) => process.stdout.write(JSON.stringify({ definitions }), done));
  process.exit();
}

// Each call, as "file:line", with the definitions that the checker says it calls, as "file:line" too.
const calls = [];
const config = ts.findConfigFile(path.dirname(path.join(dir, checked[0])), ts.sys.fileExists);
const own = config ? ts.getParsedCommandLineOfConfigFile(config, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} }).options : {};
const program = ts.createProgram(checked.map((file) => path.join(dir, file)), {
  ...own, allowJs: true, strict: true, jsx: ts.JsxEmit.Preserve, target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler, types: [],
});
const checker = program.getTypeChecker();

// declarations follows imports, and the shorthands and patterns that only pass a function on.
function declarations(symbol, depth = 0) {
  if (!symbol || depth > 8) return [];
  if (symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return (symbol.declarations ?? []).flatMap((node) => {
    if (ts.isShorthandPropertyAssignment(node)) return declarations(checker.getShorthandAssignmentValueSymbol(node), depth + 1);
    if (ts.isBindingElement(node)) return declarations(checker.getTypeAtLocation(node.parent).getProperty((node.propertyName ?? node.name).getText()), depth + 1);
    return [node];
  });
}

for (const file of checked) {
  visit(program.getSourceFile(path.join(dir, file)), (node) => {
    const callee = ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression : ts.isTaggedTemplateExpression(node) ? node.tag : ts.isJsxOpeningLikeElement(node) && node.tagName;
    if (!callee || ts.isDecorator(node.parent)) return;
    let name = callee;
    while (ts.isNonNullExpression(name) || ts.isParenthesizedExpression(name)) name = name.expression;
    name = name.name ?? name.argumentExpression ?? name;
    const named = declarations(checker.getSymbolAtLocation(name)), signature = checker.getResolvedSignature(node)?.declaration;
    const targets = [...named, ...(signature ? [signature, signature.parent] : [])].filter((target) => target && definedName(target) && !relative(target).startsWith(".."));
    calls.push({
      site: `${file}:${lineAt(name, name.getStart())}`,
      known: named.length > 0 || !!signature,
      targets: targets.map((target) => `${relative(target)}:${firstLine(target)}`),
    });
  });
}
console.log(JSON.stringify({ definitions, calls }));
