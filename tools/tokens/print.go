package tokens

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"swarmforge/internal/text"
)

// none names use outside any task, and a model that the log did not name.
const none = "(none)"

// WriteText prints a row for each value of the dimension, and the total:
//
//	coder input=1200 output=300 cache=9000 TOTAL=10500 cost=$0.02
func (r Report) WriteText(w io.Writer, by Dimension) error {
	var b strings.Builder
	row := func(name string, t Totals) {
		fmt.Fprintf(&b, "%s input=%d output=%d cache=%d TOTAL=%d cost=%s\n", name, t.Input, t.Output, t.Cache(), t.Total(), t.CostText())
	}
	for _, each := range r.By(by) {
		row(cmp.Or(text.Line(*by.field(&each.Key)), none), each.Totals)
	}
	row("total", r.Total)
	_, err := io.WriteString(w, b.String())
	return err
}

// jsonTotals has a null cost unless all of it is known.
type jsonTotals struct {
	Name       *string `json:"name,omitempty"`
	Input      int64   `json:"input"`
	Output     int64   `json:"output"`
	Cache      int64   `json:"cache"`
	CacheRead  int64   `json:"cache_read"`
	CacheWrite int64   `json:"cache_write"`
	Total      int64   `json:"total"`
	Cost       *Money  `json:"cost"`
	KnownCost  Money   `json:"known_cost"`
	Unpriced   int64   `json:"unpriced"`
}

func (t Totals) json(name *string) jsonTotals {
	j := jsonTotals{name, t.Input, t.Output, t.Cache(), t.CacheRead, t.CacheWrite, t.Total(), nil, t.Cost, t.Unpriced}
	if t.Unpriced == 0 {
		j.Cost = &t.Cost
	}
	return j
}

// WriteJSON prints what WriteText does, and the notices, as one object.
func (r Report) WriteJSON(w io.Writer, by Dimension) error {
	rows := []jsonTotals{}
	for _, each := range r.By(by) {
		rows = append(rows, each.json(by.field(&each.Key)))
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(struct {
		By      Dimension    `json:"by"`
		Rows    []jsonTotals `json:"rows"`
		Total   jsonTotals   `json:"total"`
		Notices []string     `json:"notices"`
	}{by, rows, r.Total.json(nil), append([]string{}, r.Notices...)})
}
