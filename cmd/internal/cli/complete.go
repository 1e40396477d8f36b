package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
)

// roles completes a first argument with the names of the roles, also after a comma.
func (a *app) roles(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	team, err := a.team()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	listed := typed[:strings.LastIndexByte(typed, ',')+1]
	for _, name := range team.Names() {
		if !slices.Contains(handoff.SplitList(listed), name) {
			names = append(names, listed+name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// tasks completes a first argument with the names of the open tasks.
func (a *app) tasks(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if p, err := a.project(); err == nil && len(args) == 0 {
		if l, err := ledger.Read(p); err == nil {
			return l.TaskNames(), cobra.ShellCompDirectiveNoFileComp
		}
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// completeFlag has a flag's value completed by f.
func completeFlag(c *cobra.Command, flag string, f cobra.CompletionFunc) {
	_ = c.RegisterFlagCompletionFunc(flag, func(c *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return f(c, nil, prefix)
	}) // fails only for a flag that does not exist
}
