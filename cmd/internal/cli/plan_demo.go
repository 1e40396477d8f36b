package cli

import "swarmforge/tools/demo"

func init() {
	demoStories = append(demoStories, demoStory{"plan", "watch a plan run on three coders", demo.Plan})
}
