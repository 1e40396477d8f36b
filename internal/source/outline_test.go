package source

import (
	"fmt"
	"strings"
	"testing"
)

var outlineCases = []struct {
	lang                  Lang
	src, symbols, imports string
	complexity            int
}{
	{Go, `package p
import (
	"fmt"
	x "a/b" // "no"
)
const (
	A, b = 1, 2
	C
)
type T[K any] struct{ X int }
func (t *T[K]) Do(
	a int, // first
) interface{} {
	if a > 0 && b > 0 { return "if" }
	const Inner = 1
}
func (hidden) Do() {}
func f() {}`, `7 const A: const A, b
8 const C: const C
10 type T: type T[K any] struct
11 method T.Do: func (t *T[K]) Do(a int) interface{}
`, "a/b fmt", 3},
	{TS, `import a, {b} from './a'
import './side'
const c = require("c"), d = Array.from('no')
export default class Box<T> extends Base {
  private hide(): void {}
  async get(key: string): Promise<T> { return a ? b : c }
}
export const add = (a: number) => a + 1
export const KEY = "value"
export interface Shape { x?: number }
export { a, b as bee } from "../b"
export async function* walk({a}: Opts) {}`, `4 type Box: export default class Box<T> extends Base
6 method Box.get: async get(key: string): Promise<T>
8 func add: export const add = (a: number)
9 const KEY: export const KEY
10 type Shape: export interface Shape
11 export a: export a
11 export bee: export bee
12 func walk: export async function* walk({a}: Opts)
`, "../b ./a ./side c", 2},
	{JS, `exports.one = 1
module.exports = { two, three: 3, async four() {} }
module.exports = function five(a) {}`, `1 export one: exports.one
2 export two: export two
2 export three: export three
2 export four: export four
3 func five: module.exports = function five(a)
`, "", 1},
	{Python, `class A(B):
    """doc
def no(): pass
"""
    async def run(self, x: str = "a") -> int:
        def inner(): pass
        import os.path as p, sys
    def _hide(self): pass
from . import (one,
    two as t)
LIMIT: int = 3
if LIMIT or x:
    def late(): pass`, `1 type A: class A(B)
5 method A.run: async def run(self, x: str = "a") -> int
11 const LIMIT: LIMIT: int
13 func late: def late()
`, ".one .two os.path sys", 3},
	{Rust, `use crate::a::{self, b::C as D};
mod inner;
#[derive(Debug)]
pub struct S<'a> { x: &'a str }
impl<'a> S<'a> {
    pub const fn new() -> Self { match x { 1 => a, _ => b } }
    fn hide() {}
}
pub(crate) fn local() {}
pub trait T { fn go(&self); }
pub const N: u8 = 1;`, `4 type S: pub struct S<'a>
6 method S.new: pub const fn new() -> Self
10 type T: pub trait T
10 method T.go: fn go(&self)
11 const N: pub const N: u8
`, "crate::a crate::a::b::C self::inner", 3},
	{Java, `import static a.b.C.d;
@Table(names = {"a"})
public class A
    extends B
{
    public static final int[] N = {1};
    @Override public <T> List<T> all(int n) throws E { for (;;) {} }
    private void hide() {}
    public interface I { void go(); }
}`, `3 type A: public class A extends B
6 const A.N: public static final int[] N
7 method A.all: public <T> List<T> all(int n) throws E
9 type A.I: public interface I
9 method A.I.go: void go()
`, "a.b.C.d", 2},
	{Shell, "if a && b; then :; fi # if", "", "", 3},
}

func TestOutline(t *testing.T) {
	for _, c := range outlineCases {
		for _, src := range []string{c.src, bom + strings.ReplaceAll(c.src, "\n", "\r\n")} {
			got := Outline(c.lang, src)
			var symbols strings.Builder
			for _, s := range got.Symbols {
				fmt.Fprintf(&symbols, "%d %s %s: %s\n", s.Line, s.Kind, s.Name, s.Signature)
			}
			if symbols.String() != c.symbols {
				t.Errorf("%s: symbols:\n%swant:\n%s", c.lang, &symbols, c.symbols)
			}
			if imports := strings.Join(got.Imports, " "); imports != c.imports || got.Complexity != c.complexity {
				t.Errorf("%s: imports %q, complexity %d; want %q, %d", c.lang, imports, got.Complexity, c.imports, c.complexity)
			}
		}
	}
}
