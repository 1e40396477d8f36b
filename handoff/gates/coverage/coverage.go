// Package coverage reads Go cover profiles, lcov tracefiles and Cobertura XML.
package coverage

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
)

// A block of a Go profile may span maxBlock lines, and end at maxLine.
const maxBlock, maxLine = 100_000, 100_000_000

// Lines tells, for each line that can run, whether it did.
type Lines map[int]bool

// Profile holds the Lines of each file, under the name that the tool gave it.
type Profile map[string]Lines

// Parse reads a profile in any of the three formats.
func Parse(data string) (Profile, error) {
	p := Profile{}
	switch data = strings.TrimSpace(data); {
	case strings.HasPrefix(data, "mode:"):
		return p, p.readGo(data)
	case strings.HasPrefix(data, "<"):
		return p, p.readCobertura(data)
	case strings.HasPrefix(data, "SF:") || strings.Contains(data, "\nSF:"):
		return p, p.readLcov(data)
	}
	return nil, errors.New("not a Go, lcov or Cobertura coverage file")
}

// ByPath renames the profile's files to the repository's paths. Tools put a
// module or a folder in front of a path, or leave a source root off it; a name
// that fits several paths equally is dropped.
func (p Profile) ByPath(paths []string) Profile {
	byBase := map[string][]string{}
	for _, file := range paths {
		byBase[path.Base(file)] = append(byBase[path.Base(file)], file)
	}
	renamed := Profile{}
	for name, lines := range p {
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
		best, bestScore := "", 0
		for _, file := range byBase[path.Base(name)] {
			if score := fit(name, file); score > bestScore {
				best, bestScore = file, score
			} else if score == bestScore {
				best = ""
			}
		}
		for line, ran := range lines {
			if best != "" {
				renamed.add(best, line, ran)
			}
		}
	}
	return renamed
}

// fit counts the trailing elements that two paths share, and a half more if
// they make up the whole of file.
func fit(name, file string) (halves int) {
	for ; file != "." && path.Base(name) == path.Base(file); name, file = path.Dir(name), path.Dir(file) {
		halves += 2
	}
	if file == "." {
		halves++
	}
	return halves
}

func (p Profile) add(file string, line int, ran bool) {
	if p[file] == nil {
		p[file] = Lines{}
	}
	p[file][line] = p[file][line] || ran
}

func (p Profile) readGo(data string) error {
	for i, line := range strings.Split(data, "\n") {
		if line == "" || strings.HasPrefix(line, "mode:") {
			continue
		}
		file, block, _ := strings.CutLast(line, ":")
		var first, last, column, statements, runs int
		_, err := fmt.Sscanf(block, "%d.%d,%d.%d %d %d", &first, &column, &last, &column, &statements, &runs)
		if err != nil || first < 0 || last > maxLine || last-first > maxBlock {
			return fmt.Errorf("line %d is not a block of a Go profile", i+1)
		}
		for n := first; n <= last && statements > 0; n++ {
			p.add(file, n, runs > 0)
		}
	}
	return nil
}

func (p Profile) readLcov(data string) error {
	var file string
	for i, line := range strings.Split(data, "\n") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":"); key {
		case "SF":
			file = value
		case "DA":
			var n int
			var runs float64
			if _, err := fmt.Sscanf(value, "%d,%g", &n, &runs); err != nil {
				return fmt.Errorf("line %d is not an lcov record", i+1)
			}
			p.add(file, n, runs > 0)
		}
	}
	return nil
}

func (p Profile) readCobertura(data string) error {
	decoder := xml.NewDecoder(strings.NewReader(data))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now
	var report struct {
		XMLName xml.Name `xml:"coverage"`
		Classes []struct {
			File  string `xml:"filename,attr"`
			Lines []struct {
				Number int    `xml:"number,attr"`
				Hits   string `xml:"hits,attr"`
			} `xml:"lines>line"`
		} `xml:"packages>package>classes>class"`
	}
	if err := decoder.Decode(&report); err != nil {
		return fmt.Errorf("not Cobertura XML: %w", err)
	}
	for _, class := range report.Classes {
		for _, line := range class.Lines {
			runs, _ := strconv.ParseFloat(line.Hits, 64)
			p.add(class.File, line.Number, runs > 0)
		}
	}
	return nil
}
