// Command swarm-sqlite runs one query on a database that it opens read-only,
// and prints the single column of each row on a line:
//
//	swarm-sqlite FILE QUERY [ARGUMENT...]
//
// swarm uses it to read the logs of CLIs that keep them in SQLite. It is a
// program of its own because linking SQLite slows a program's start.
package main

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite"
)

func main() {
	if err := query(os.Stdout, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func query(w io.Writer, args []string) error {
	if len(args) < 2 {
		return errors.New("usage: swarm-sqlite FILE QUERY [ARGUMENT...]")
	}
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	defer db.Close()
	var values []any
	for _, arg := range args[2:] {
		values = append(values, arg)
	}
	rows, err := db.QueryContext(context.Background(), args[1], values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	out := bufio.NewWriter(w)
	for rows.Next() {
		var row sql.RawBytes
		if err := rows.Scan(&row); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n", row)
	}
	return errors.Join(rows.Err(), out.Flush())
}
