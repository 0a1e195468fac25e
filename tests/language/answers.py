#!/usr/bin/env python3
"""Writes CPython's answers into python/*.txt, and remakes the seeded cases in python/random.txt.

Run it with Python 3.11 after adding a case. A case is an unindented line that is an expression,
or any unindented line that fails. A line that starts with `##` begins a new program.
"""

import ast
import operator
import random
import re
import warnings
from fractions import Fraction
from pathlib import Path

import seeded

PRELUDE = """
from bisect import bisect_left, bisect_right, insort
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from heapq import heapify, heappop, heappush
from itertools import *
from math import ceil, comb, factorial, floor, gcd, isqrt, lcm, perm, prod, trunc
"""


def whole(value):
    """quod has no fraction whose denominator is 1."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def divide(a, b):
    return operator.truediv(Fraction(a) if isinstance(a, int) else a, b)


def power(a, b):
    return Fraction(a) ** b if isinstance(a, int) and isinstance(b, int) and b < 0 else a**b


class Exact(ast.NodeTransformer):
    """Makes `/`, negative powers and decimals give fractions."""

    def call(self, name, *args):
        return ast.Call(ast.Name(name, ast.Load()), list(args), [])

    def visit_Constant(self, node):
        if isinstance(node.value, float):
            return self.call("_whole", self.call("Fraction", ast.Constant(repr(node.value))))
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        name = {ast.Div: "_divide", ast.Pow: "_power"}.get(type(node.op))
        return self.call("_whole", self.call(name, node.left, node.right) if name else node)


def show(value):
    """`repr`, with sets in order and floats as fractions."""
    if isinstance(value, float) and abs(value) != float("inf"):
        return str(Fraction(value))
    if isinstance(value, (set, frozenset)) and value:
        key = (lambda member: sorted(member) if isinstance(member, frozenset) else member)
        members = "{" + ", ".join(map(show, sorted(value, key=key))) + "}"
        return members if isinstance(value, set) else f"frozenset({members})"
    text = repr(value)
    if "..." in text or type(value) not in (list, tuple, dict):
        return text
    if isinstance(value, dict):
        return "{" + ", ".join(f"{show(k)}: {show(v)}" for k, v in value.items()) + "}"
    inner = ", ".join(map(show, value))
    return f"[{inner}]" if isinstance(value, list) else f"({inner}{',' * (len(value) == 1)})"


def run(code, mode, names):
    tree = ast.fix_missing_locations(Exact().visit(ast.parse(code, mode=mode)))
    return eval(compile(tree, "case", mode), names)


def answer(line, names):
    """The line, with what comes of it."""
    try:
        if not isinstance(ast.parse(line).body[-1], ast.Expr) or len(ast.parse(line).body) > 1:
            run(line, "exec", names)
            return line
        return f"{line}  # gives {show(run(line, 'eval', names))}"
    except Exception:
        return f"{line}  # fails"


def annotate(text):
    text = re.sub(r"  # (gives .*|fails)$", "", text, flags=re.M)
    out = []
    for part in re.split(r"\n(?!\s|[)\]}]|else|elif|except|finally|\Z)", re.sub(r"^(@.*)\n", "\\1\0", text, flags=re.M)):
        part = part.replace("\0", "\n")
        code = part.rstrip("\n")
        if code.startswith("##"):
            names = {"__name__": "__main__", "_whole": whole, "_divide": divide, "_power": power}
            exec(PRELUDE, names)
            random.seed(0)
        elif "\n" in code:
            run(code, "exec", names)
        else:
            part = answer(code, names) + part[len(code):]
        out.append(part)
    return "\n".join(out)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    Fraction.__repr__ = Fraction.__str__
    # Python 3.11 has no format specs for fractions. The cases keep to what a float rounds rightly.
    Fraction.__format__ = lambda x, spec: format(float(x), spec) if spec else str(x)
    folder = Path(__file__).parent / "python"
    (folder / "random.txt").write_text(seeded.cases(seed=1, count=2000))
    for path in sorted(folder.glob("*.txt")):
        path.write_text(annotate(path.read_text()))
