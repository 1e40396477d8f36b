// Package source reads source code just far enough to tell code from strings
// and comments, and to list what a file exports and imports. It accepts any
// bytes, never fails, and costs nothing at start-up.
package source

import (
	"path"
	"strings"
)

// Lang names a programming language. The zero value is none that is known.
type Lang string

// The known languages.
const (
	Go     Lang = "go"
	JS     Lang = "javascript"
	TS     Lang = "typescript"
	Python Lang = "python"
	Rust   Lang = "rust"
	Java   Lang = "java"
	C      Lang = "c"
	CPP    Lang = "cpp"
	Ruby   Lang = "ruby"
	PHP    Lang = "php"
	Shell  Lang = "shell"
	CSharp Lang = "csharp"
	Kotlin Lang = "kotlin"
)

// Language returns the language of a file by its name, or "".
func Language(file string) Lang {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".go":
		return Go
	case ".js", ".jsx", ".mjs", ".cjs":
		return JS
	case ".ts", ".tsx", ".mts", ".cts":
		return TS
	case ".py", ".pyi", ".pyw":
		return Python
	case ".rs":
		return Rust
	case ".java":
		return Java
	case ".c", ".h":
		return C
	case ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx":
		return CPP
	case ".rb", ".rake", ".gemspec":
		return Ruby
	case ".php":
		return PHP
	case ".sh", ".bash":
		return Shell
	case ".cs":
		return CSharp
	case ".kt", ".kts":
		return Kotlin
	}
	if name == "rakefile" || name == "gemfile" {
		return Ruby
	}
	return ""
}

// A quote is one way to write a string.
type quote struct {
	open, close string
	raw         bool   // a backslash is an ordinary character
	multiline   bool   // if not, an opener that its line does not close is code
	embed       string // opens code inside the string, and ends in a bracket
}

// A literal is a construct that a pair of delimiters cannot describe. At any
// of the bytes in starts, scan consumes one and reports whether it did.
type literal struct {
	starts string
	scan   func(*lexer) bool
}

// syntax is what the lexer and the complexity count know of a language.
type syntax struct {
	comment  string  // opens a comment that ends with its line
	blocks   bool    // has /* */
	nested   bool    // and they nest
	quotes   []quote // longest opener first
	literals []literal
	branches string // words that add a path through the code
	ternary  bool
}

func syntaxOf(lang Lang) syntax {
	var (
		double = quote{open: `"`, close: `"`}
		single = quote{open: `'`, close: `'`}
		long   = func(mark, embed string) quote {
			return quote{open: mark, close: mark, multiline: true, embed: embed}
		}
		raw = func(mark, embed string) quote {
			return quote{open: mark, close: mark, multiline: true, embed: embed, raw: true}
		}
	)
	s := syntax{
		comment: "//", blocks: true, quotes: []quote{double, single},
		branches: "if for foreach while case catch elseif", ternary: true,
	}
	switch lang {
	case Go:
		s.quotes, s.branches, s.ternary = append(s.quotes, raw("`", "")), "if for case", false
	case JS, TS:
		s.quotes = append(s.quotes, long("`", "${"))
		s.literals = []literal{{"/", (*lexer).regex}, {"#", (*lexer).shebang}}
	case Java:
		s.quotes = []quote{long(`"""`, ""), double, single}
	case Kotlin:
		s.quotes = []quote{raw(`"""`, "${"), long(`"`, "${"), single, {open: "`", close: "`"}}
		s.nested, s.branches, s.ternary = true, "if for while when catch", false
	case CSharp:
		s.quotes = []quote{raw(`"""`, ""), double, single}
		s.literals = []literal{{"@", (*lexer).verbatim}}
	case C, CPP:
		s.literals = []literal{{`"`, (*lexer).cppRaw}, {"'", (*lexer).digitSeparator}}
	case Rust:
		s.quotes = []quote{long(`"`, ""), single}
		s.literals = []literal{{`#"`, (*lexer).rustRaw}, {"'", (*lexer).lifetime}}
		s.nested, s.branches, s.ternary = true, "if for while =>", false
	case PHP:
		s.quotes = []quote{long(`"`, ""), long(`'`, ""), long("`", "")}
		s.literals = []literal{{"<", (*lexer).phpHeredoc}, {"#", (*lexer).phpComment}, {"?", (*lexer).phpPage}}
	case Python:
		s = syntax{comment: "#", branches: "if elif for while except and or"}
		s.quotes = []quote{long(`"""`, ""), long(`'''`, ""), double, single}
	case Ruby:
		s = syntax{comment: "#", branches: "if elsif unless while until for when rescue and or", ternary: true}
		s.quotes = []quote{long(`"`, "#{"), long(`'`, ""), long("`", "#{")}
		s.literals = []literal{
			{"/", (*lexer).regex}, {"<", (*lexer).rubyHeredoc}, {"%", (*lexer).percent},
			{"=", (*lexer).rubyComment}, {"$?", (*lexer).rubyCharacter},
		}
	case Shell:
		s = syntax{branches: "if elif for while until ;;"}
		s.quotes = []quote{{open: "$'", close: "'", multiline: true}, long(`"`, "$("), raw(`'`, "")}
		s.literals = []literal{{"#", (*lexer).shellComment}, {"<", (*lexer).shellHeredoc}}
	default:
		return syntax{}
	}
	return s
}
