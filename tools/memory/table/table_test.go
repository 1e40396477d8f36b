package table

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestLookup(t *testing.T) {
	table := New("f", map[string][]byte{"b/2": []byte("x\x00y"), "a": []byte("1"), "b/1": []byte("2"), "c": nil})
	if got := string(table.Get("b/2")); got != "x\x00y" {
		t.Errorf("Get = %q", got)
	}
	if table.Get("b") != nil || table.Get("z") != nil || (Table{}).Get("a") != nil {
		t.Error("found a key that is not there")
	}
	want := map[string][]byte{"1": []byte("2"), "2": []byte("x\x00y")}
	if got := maps.Collect(table.Prefix("b/")); !reflect.DeepEqual(got, want) {
		t.Errorf("Prefix = %q", got)
	}
}

func TestLoadRefusesDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t")
	loads := func(format string, data []byte) bool {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		_, ok := Load(format, path)
		return ok
	}
	data := New("f", map[string][]byte{"key": []byte("value")}).Bytes()
	if !loads("f", data) || loads("g", data) {
		t.Error("a table must load under its own format and no other")
	}
	for i := range data {
		data[i] ^= 1
		if loads("f", data) {
			t.Errorf("loaded with byte %d changed", i)
		}
		data[i] ^= 1
		if loads("f", data[:i]) {
			t.Errorf("loaded when cut to %d bytes", i)
		}
	}
}
