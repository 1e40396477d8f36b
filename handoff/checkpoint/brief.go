package checkpoint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"swarmforge/handoff"
)

// briefs joins the briefs of the items that one commit answers. An item that
// lists no files allows any.
func briefs(items []handoff.Item) (files []string, doneWhen string, err error) {
	var commands []string
	bounded := true
	for _, it := range items {
		var own []string
		var command string
		for key, into := range map[string]any{handoff.Files: &own, handoff.DoneWhen: &command} {
			if value := it.Get(key); value != "" {
				if err := json.Unmarshal([]byte(value), into); err != nil {
					return nil, "", fmt.Errorf("%s: header %s: %w", it.Path, key, err)
				}
			}
		}
		files, bounded = append(files, own...), bounded && len(own) > 0
		if command != "" && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	if !bounded {
		files = nil
	}
	if len(commands) > 1 { // line breaks, since a command may end in a comment
		return files, "(" + strings.Join(commands, "\n) && (") + "\n)", nil
	}
	return files, strings.Join(commands, ""), nil
}
