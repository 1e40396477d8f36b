package keeper

import "swarmforge/handoff/gates/scan"

// FindSecrets returns those of the texts that hold a secret, each with the name
// of the rule that found it.
func FindSecrets(texts ...string) (map[string]string, error) {
	secrets, err := scan.InWords(texts...)
	found := map[string]string{}
	for _, s := range secrets {
		found[texts[s.Index]] = s.Rule
	}
	return found, err
}
