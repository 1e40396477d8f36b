package source

import (
	"strings"
	"unicode/utf8"
)

// maxLookaround bounds each guess about an ambiguous character, which keeps
// the lexer linear on any input.
const maxLookaround = 2000

func (l *lexer) ahead() string { return l.src[l.at:min(l.at+maxLookaround, len(l.src))] }

// expectsValue tells a literal's opener from the operator spelt the same.
func (l *lexer) expectsValue() bool {
	end := l.at
	for end > 0 && isSpace(l.out[end-1]) {
		end--
	}
	if end == 0 {
		return true
	}
	if word := lastWord(l.src[:end]); word != "" {
		return among(word, "return typeof case in of yield await else void if elsif unless when and or not match split scan gsub sub")
	}
	if strings.HasSuffix(l.src[:end], "++") || strings.HasSuffix(l.src[:end], "--") {
		return false
	}
	return strings.IndexByte("(,=:[!&|?{;+-*%~^", l.out[end-1]) >= 0 || strings.HasSuffix(l.src[:end], "=>")
}

func (l *lexer) regex() bool {
	if !l.expectsValue() {
		return false
	}
	s, inClass := l.ahead(), false
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = s[i] == '['
		case '/':
			if !inClass {
				l.blank(l.at+1, l.at+i)
				l.advance(i + 1)
				return true
			}
		}
	}
	return false
}

func (l *lexer) shebang() bool { return l.previous() == '\n' && l.sees("#!") && l.lineComment() }

// verbatim reads C#'s @"…", in which only a doubled quote is special.
func (l *lexer) verbatim() bool {
	if l.sees(`@$"`) {
		l.at++
	} else if !l.sees(`@"`) {
		return false
	}
	l.advance(2)
	for l.skipTo(`"`); l.sees(`"`); l.skipTo(`"`) {
		l.at--
		l.skip(2)
	}
	return true
}

// cppRaw reads R"mark(…)mark".
func (l *lexer) cppRaw() bool {
	mark, _, ok := strings.Cut(l.ahead()[1:], "(")
	if !ok || len(mark) > 16 || !among(lastWord(l.src[:l.at]), "R LR uR UR u8R") {
		return false
	}
	l.advance(len(mark) + 2)
	return l.skipTo(")" + mark + `"`)
}

// digitSeparator passes over the quotes in 1'000'000.
func (l *lexer) digitSeparator() bool {
	if word := lastWord(l.src[:l.at]); word == "" || !isDigit(word[0]) {
		return false
	}
	for l.at < len(l.src) && (l.src[l.at] == '\'' || isWordByte(l.src[l.at])) {
		l.at++
	}
	return true
}

// rustRaw reads r"…" and r#"…"#.
func (l *lexer) rustRaw() bool {
	if !among(lastWord(l.src[:l.at]), "r br cr") {
		return false
	}
	hashes, _, ok := strings.Cut(l.ahead(), `"`)
	if !ok || strings.Trim(hashes, "#") != "" {
		return false
	}
	l.advance(len(hashes) + 1)
	return l.skipTo(`"` + hashes)
}

// lifetime passes over a quote that opens no character, as in &'a str.
func (l *lexer) lifetime() bool {
	r, n := utf8.DecodeRuneInString(l.rest()[1:])
	if r == '\\' || strings.HasPrefix(l.rest()[1+n:], "'") {
		return false
	}
	l.at++
	return true
}

func (l *lexer) phpComment() bool { return !l.sees("#[") && l.lineComment() }

// phpPage blanks the page text that follows ?>.
func (l *lexer) phpPage() bool {
	if !l.sees("?>") {
		return false
	}
	l.advance(2)
	return l.skipPage()
}

func (l *lexer) skipPage() bool { return l.skipTo("<?") }

func (l *lexer) rubyComment() bool {
	if l.previous() != '\n' || !l.sees("=begin") {
		return false
	}
	body, _, _ := strings.Cut(l.rest(), "\n=end")
	return l.commentOf(min(len(body)+len("\n=end"), len(l.rest())))
}

// rubyCharacter passes over $' and ?", whose quotes open nothing.
func (l *lexer) rubyCharacter() bool {
	s := l.rest()
	if len(s) < 2 || strings.IndexByte("'\"`#/", s[1]) < 0 || s[0] == '?' && !l.expectsValue() {
		return false
	}
	l.advance(2)
	return true
}

// percent reads Ruby's %w[…] and its kin.
func (l *lexer) percent() bool {
	s := l.rest()[1:]
	if s != "" && strings.IndexByte("qQwWiIrsx", s[0]) >= 0 && !isWordByte(l.previous()) {
		s = s[1:]
	} else if !l.expectsValue() {
		return false
	}
	if s == "" || strings.IndexByte("([{<|!/", s[0]) < 0 {
		return false
	}
	l.at = len(l.src) - len(s)
	if closerOf(s[0]) == s[0] {
		return l.quoted(quote{open: s[:1], close: s[:1], multiline: true})
	}
	inside, _ := cutGroup(s)
	l.at++
	l.skip(len(inside))
	l.advance(1)
	return true
}

func (l *lexer) shellComment() bool {
	return strings.IndexByte(" \t\n;&|", l.previous()) >= 0 && l.lineComment()
}

func (l *lexer) phpHeredoc() bool { return l.heredoc("<<<", " ") }

func (l *lexer) rubyHeredoc() bool {
	// A bare lower-case word is the operand of a shift or an append.
	s := l.rest()
	return len(s) > 2 && (s[2] < 'a' || s[2] == '~') && l.heredoc("<<", "~-")
}

func (l *lexer) shellHeredoc() bool {
	before := l.src[max(l.at-maxLookaround, 0):l.at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	arithmetic := strings.LastIndex(before, "((") > strings.LastIndex(before, "))")
	return !arithmetic && l.previous() != '<' && l.heredoc("<<", "- \\")
}

// heredoc reads an opener, any padding and an end marker. The body starts on
// the next line.
func (l *lexer) heredoc(opener, padding string) bool {
	s, ok := strings.CutPrefix(l.ahead(), opener)
	if s = strings.TrimLeft(s, padding); !ok || s == "" || isSpace(s[0]) {
		return false
	}
	mark, _ := cutWord(s)
	length := len(mark)
	if s[0] == '\'' || s[0] == '"' {
		mark, _, ok = strings.Cut(firstLine(s[1:]), s[:1])
		length = len(mark) + 2
	}
	if !ok || mark == "" || isDigit(mark[0]) {
		return false
	}
	l.heredocs = append(l.heredocs, mark)
	l.advance(len(l.ahead()) - len(s) + length)
	return true
}

func (l *lexer) heredocBodies() {
	for _, mark := range l.heredocs {
		for line := range strings.Lines(l.rest()) {
			// PHP lets the statement go on after the marker.
			after, ok := strings.CutPrefix(trimLeft(line), mark)
			if ok && (trimLeft(after) == "" || strings.IndexByte(";,)", after[0]) >= 0) {
				l.advance(len(line) - len(after))
				break
			}
			l.skip(len(line))
		}
	}
	l.heredocs = nil
}
