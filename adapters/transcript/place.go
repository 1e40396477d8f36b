package transcript

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"swarmforge/internal/text"
)

// maxBeside limits the size of the file that a CLI keeps beside a log.
const maxBeside = 1 << 20

// complete adds to a conversation what the place of its log says.
func (s *Source) complete(c *Conversation, log Log) {
	name, beside := filepath.Base(log.Path), s.beside(log.Path)
	c.ID = cmp.Or(c.ID, strings.TrimSuffix(name, filepath.Ext(name)))
	c.Parent = cmp.Or(c.Parent, group(s.parentPath, log.Path))
	c.Title = cmp.Or(c.Title, group(s.besideTitle, beside))
	if c.Folder = cmp.Or(c.Folder, group(s.besideFolder, beside)); c.Folder != "" {
		c.Folder = filepath.Clean(c.Folder)
	}
	if !log.Filed {
		return
	}
	// The agent may have changed to a subfolder before the log began. A folder
	// elsewhere is another one whose name is filed in the same way.
	for _, folder := range log.Folders {
		if c.Folder == "" || strings.HasPrefix(c.Folder, folder+"/") {
			c.Folder = folder
		}
	}
}

// beside returns the text of the nearest companion file of a log, if any.
func (s *Source) beside(log string) string {
	if s.spec.Beside.File == "" {
		return ""
	}
	for dir, home := filepath.Dir(log), s.home(); len(dir) > len(home); dir = filepath.Dir(dir) {
		if content, err := text.ReadFile(filepath.Join(dir, s.spec.Beside.File), maxBeside); err == nil {
			return content
		}
	}
	return ""
}

func group(pattern *regexp.Regexp, s string) string {
	if m := pattern.FindStringSubmatch(s); len(m) > 1 {
		return strings.Clone(m[1])
	}
	return ""
}
