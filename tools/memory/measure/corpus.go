// Package measure tells how well the memory finds things, and builds stores on
// which to time it. Its text is the doc comments of the Go standard library,
// read from the toolchain that is installed.
package measure

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"swarmforge/internal/run"
	"swarmforge/tools/memory"
)

// packages leaves out those that mirror one of these, as bytes does strings.
const packages = `archive/tar archive/zip bufio compress/gzip container/heap context crypto/hmac crypto/rand
crypto/sha256 crypto/subtle database/sql encoding/base64 encoding/csv encoding/hex encoding/json errors flag fmt html
image/png io log maps math math/rand/v2 mime net net/http net/http/httptest net/http/httputil net/mail net/smtp net/url
os os/exec os/signal os/user path/filepath reflect regexp runtime/debug slices strconv strings sync sync/atomic testing
text/template time unicode/utf8`

// A Corpus is an entry for each documented, exported function and method.
type Corpus struct {
	Names   []string // such as os.File.Sync
	Entries []memory.Entry
}

// ReadCorpus reads the corpus from the toolchain's source.
func ReadCorpus() (Corpus, error) {
	root, err := run.Cmd{Args: []string{"go", "env", "GOROOT"}}.Output()
	if err != nil {
		return Corpus{}, err
	}
	var c Corpus
	seen := map[string]bool{}
	for pkg := range strings.FieldsSeq(packages) {
		files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(root), "src", pkg, "*.go"))
		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") {
				continue
			}
			tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return Corpus{}, err
			}
			for _, decl := range tree.Decls {
				if name, doc := documented(decl); doc != "" && !seen[pkg+"."+name] {
					seen[pkg+"."+name] = true
					c.Names = append(c.Names, pkg+"."+name)
					c.Entries = append(c.Entries, memory.Entry{Text: doc, Files: []string{pkg + "/" + filepath.Base(file)}})
				}
			}
		}
	}
	return c, nil
}

func documented(decl ast.Decl) (name, doc string) {
	f, ok := decl.(*ast.FuncDecl)
	if !ok || !f.Name.IsExported() {
		return "", ""
	}
	if name = f.Name.Name; f.Recv != nil {
		name = strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "." + name
	}
	if !ast.IsExported(name) {
		return "", ""
	}
	return name, f.Doc.Text()
}

// Fill stores n entries under root. Past the corpus's end it repeats it, with a
// number that makes each entry new.
func (c Corpus) Fill(root string, n int) (ids []string, err error) {
	entries := make([]memory.Entry, n)
	for i := range entries {
		if entries[i] = c.Entries[i%len(c.Entries)]; i >= len(c.Entries) {
			entries[i].Text += fmt.Sprintf(" (%d)", i)
		}
	}
	return memory.Writer{Root: root}.Add(entries...)
}
