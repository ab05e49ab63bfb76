import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints what javac finds in a folder: "def PATH NAME LINE END" and, given a second argument, "call PATH LINE NAME PATH LINE". */
class Definitions extends TreePathScanner<Void, Void> {
  static final Pattern BLANKS = Pattern.compile("(?s)(?:\\s++|//[^\\n]*+|/\\*.*?\\*/)*+");
  static Path root;
  static Trees trees;
  static boolean calls;

  public static void main(String[] args) throws Exception {
    root = Path.of(args[0]).toRealPath();
    var compiler = ToolProvider.getSystemJavaCompiler();
    var sources = Files.walk(root).filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java")).toList();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
    var task = (JavacTask) compiler.getTask(null, null, d -> {}, List.of("-proc:none", "-XDshould-stop.ifError=FLOW"), null, files);
    trees = Trees.instance(task);
    var units = task.parse();
    units.forEach(unit -> new Definitions().scan(unit, null));
    if (args.length > 1) {
      task.analyze();
      calls = true;
      units.forEach(unit -> new Definitions().scan(unit, null));
    }
  }

  static Path file(TreePath path) {
    return root.relativize(Path.of(path.getCompilationUnit().getSourceFile().toUri()));
  }

  static long line(TreePath path, long position) {
    return path.getCompilationUnit().getLineMap().getLineNumber(position);
  }

  static long end(TreePath path, Tree tree) {
    return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), tree);
  }

  /** Returns the line of a declaration's first token after its leading annotations. */
  static long head(TreePath path, ModifiersTree modifiers) {
    var unit = path.getCompilationUnit();
    long at = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
    for (var annotation : modifiers.getAnnotations()) {
      if (trees.getSourcePositions().getStartPosition(unit, annotation) == at && end(path, annotation) > 0) {
        try {
          var blanks = BLANKS.matcher(unit.getSourceFile().getCharContent(true));
          blanks.find((int) end(path, annotation));
          at = blanks.end();
        } catch (java.io.IOException e) {
          throw new java.io.UncheckedIOException(e);
        }
      }
    }
    return line(path, at);
  }

  void define(CharSequence name, ModifiersTree modifiers) {
    var path = getCurrentPath();
    if (!calls && !name.isEmpty()) {
      long first = head(path, modifiers), end = end(path, path.getLeaf());
      // A record's components have no end position.
      System.out.println("def " + file(path) + " " + name + " " + first + " " + (end < 0 ? first : line(path, end - 1)));
    }
  }

  @Override public Void visitClass(ClassTree tree, Void v) {
    define(tree.getSimpleName(), tree.getModifiers());
    return super.visitClass(tree, v);
  }

  @Override public Void visitMethod(MethodTree tree, Void v) {
    var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
    define(tree.getName().contentEquals("<init>") ? owner.getSimpleName() : tree.getName(), tree.getModifiers());
    return super.visitMethod(tree, v);
  }

  @Override public Void visitVariable(VariableTree tree, Void v) {
    if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) {
      define(tree.getName(), tree.getModifiers());
    }
    return super.visitVariable(tree, v);
  }

  @Override public Void visitMethodInvocation(MethodInvocationTree tree, Void v) {
    var path = getCurrentPath();
    if (calls && trees.getElement(path) instanceof ExecutableElement callee && callee.getKind() == ElementKind.METHOD
        && trees.getPath(callee) instanceof TreePath target && target.getLeaf() instanceof MethodTree method) {
      System.out.println("call " + file(path) + " " + line(path, end(path, tree.getMethodSelect()) - 1) + " "
          + callee.getSimpleName() + " " + file(target) + " " + head(target, method.getModifiers()));
    }
    return super.visitMethodInvocation(tree, v);
  }
}
