package text

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Table is rows of cells, of which the first row has the headings.
type Table [][]string

// Add appends a row. Each cell is shown as by [Line].
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Line(fmt.Sprint(cell))
	}
	*t = append(*t, row)
}

// String aligns the cells by the columns that they take. A tabwriter would take
// a wide character for one.
func (t Table) String() string {
	widths := make([]int, len(t[0])-1)
	for _, row := range t {
		for i := range widths {
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	var b strings.Builder
	for _, row := range t {
		for i, width := range widths {
			b.WriteString(row[i] + strings.Repeat(" ", width+2-ansi.StringWidth(row[i])))
		}
		b.WriteString(row[len(widths)] + "\n")
	}
	return b.String()
}
