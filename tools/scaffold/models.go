package scaffold

import "strings"

// conductorPack is the pack that runs plans.
const conductorPack = "conductor"

// contrastModels has the reviewer run on another model than the coders where
// both run on claude, the one CLI whose models have lasting names.
func contrastModels(conf string) string {
	const coder, reviewer = "window coder claude coder", "window reviewer claude reviewer"
	if !strings.Contains(conf, coder) || !strings.Contains(conf, reviewer) {
		return conf
	}
	return strings.NewReplacer(coder, coder+" --model sonnet", reviewer, reviewer+" --model opus").Replace(conf)
}
