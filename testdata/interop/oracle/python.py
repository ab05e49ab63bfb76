"""Python's oracles, for python_test.go. Both read lines on stdin and answer in lines.

python.py definitions DIR   a path -> the path, then its definitions, if ast can parse it
python.py calls DIR         a call site -> the definitions that jedi finds for it, and ?NAME for a callee with none
"""

import ast
import glob
import os
import sys
import warnings


def parse(path):
    with open(path, "rb") as file:
        return ast.parse(file.read())


def definitions(path):
    try:
        stack = [(parse(path), "function")]
    except (SyntaxError, ValueError):
        return
    print(path)
    while stack:
        node, kind = stack.pop()
        if isinstance(node, ast.ClassDef):
            print(path, node.name, "class", node.lineno, node.end_lineno, sep="\t")
            kind = "method"
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            print(path, node.name, kind, node.lineno, node.end_lineno, sep="\t")
            kind = "function"
        stack += [(child, kind) for child in ast.iter_child_nodes(node)]


def calls(site):
    import jedi

    path, line = site.split("\t")
    roots = [os.path.dirname(config) for config in glob.glob("*/*/pyproject.toml")] + ["src", "."]
    project = jedi.Project(".", sys_path=[*map(os.path.abspath, roots), *sys.path[1:]])
    script = jedi.Script(path=path, project=project)
    found = set()
    for node in ast.walk(parse(path)):
        if isinstance(node, ast.Call) and node.func.end_lineno == int(line):
            place = node.func.end_lineno, node.func.end_col_offset - 1
            try:
                names = script.goto(*place, follow_imports=True) + script.infer(*place)
            except Exception:  # jedi fails on some valid code, which is then undecided
                names = []
            places = {f"{os.path.relpath(n.module_path)}:{n.line}" for n in names if n.module_path}
            found |= places if names else {"?" + getattr(node.func, "attr", getattr(node.func, "id", ""))}
    print(" ".join(sorted(found)))


warnings.simplefilter("ignore")
os.chdir(sys.argv[2])
for request in sys.stdin.read().splitlines():
    {"definitions": definitions, "calls": calls}[sys.argv[1]](request)
