package history

import (
	"os"
	"path/filepath"
	"unicode/utf8"

	"swarmforge/handoff"
)

// Mail is a file of a mailbox, as an export or a volume of the archive holds it.
type Mail struct {
	Path string `json:"path"` // from the project's folder
	Text string `json:"text,omitempty"`
	// Bytes holds the content in place of Text if that is not UTF-8.
	Bytes []byte `json:"bytes,omitempty"`
}

// mailRecord is a line of a volume.
type mailRecord struct {
	Mail Mail `json:"mail"`
}

// file is mail that lies in a mailbox.
type file struct {
	box    handoff.Mailbox
	folder handoff.Folder
	path   string
}

// list returns the mail in some folders of every mailbox, with that in batches.
func list(team *handoff.Team, folders ...handoff.Folder) (files []file, err error) {
	for _, box := range team.Mailboxes() {
		for _, folder := range folders {
			_, batches, err := handoff.List(box.Path(folder))
			if err != nil {
				return nil, err
			}
			for _, batch := range append(batches, "") {
				names, _, err := handoff.List(box.Path(folder, batch))
				if err != nil {
					return nil, err
				}
				for _, name := range names {
					files = append(files, file{box, folder, box.Path(folder, batch, name)})
				}
			}
		}
	}
	return files, nil
}

// read returns the file's content, unless it is gone or cannot be mail.
func (f file) read() (content []byte, ok bool) {
	if info, err := os.Lstat(f.path); err != nil || !info.Mode().IsRegular() || info.Size() > handoff.MaxSize {
		return nil, false
	}
	content, err := os.ReadFile(f.path)
	return content, err == nil
}

func (f file) record(root string, content []byte) mailRecord {
	m := Mail{Path: f.path, Bytes: content}
	if rel, err := filepath.Rel(root, f.path); err == nil {
		m.Path = rel
	}
	if utf8.Valid(content) {
		m.Text, m.Bytes = string(content), nil
	}
	return mailRecord{m}
}
