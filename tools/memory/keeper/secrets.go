package keeper

import (
	"fmt"
	"strings"
	"time"

	"swarmforge/handoff/gates/scan"
)

const scanTimeout = time.Minute

// FindSecrets returns those of the texts that hold a secret, each with the name
// of the rule that found it.
func FindSecrets(texts ...string) (map[string]string, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var req scan.Request
	for _, text := range texts {
		// The journal cuts long texts, and gitleaks knows a key only by both its ends.
		if strings.Contains(text, "PRIVATE KEY") {
			text += "\n-----END PRIVATE KEY-----"
		}
		req.Secrets = append(req.Secrets, scan.File{Text: text + "\n"})
	}
	resp, err := scan.Start("", scanTimeout).Ask(req)
	if err != nil {
		return nil, fmt.Errorf("look for secrets: %w", err)
	}
	found := map[string]string{}
	for _, s := range resp.Secrets {
		found[texts[s.Index]] = s.Rule
	}
	return found, nil
}
