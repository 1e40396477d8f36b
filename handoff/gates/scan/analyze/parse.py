"""Print the first syntax error of each file named, as FILE:LINE: error: MESSAGE."""
import ast
import sys


def check(name: str) -> None:
    with open(name, encoding="utf-8") as source:
        try:
            ast.parse(source.read())
        except SyntaxError as error:
            print("%s:%d: error: %s" % (name, error.lineno or 1, error.msg))


for argument in sys.argv[1:]:
    check(argument)
