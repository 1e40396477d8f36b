package budget

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/text"
	"swarmforge/tools/tokens"
)

// warnAt is the part of a budget at which the person is warned.
const warnAt = 0.8

// Keys of attention. What follows stop says what is stopped, and is the only
// record of that.
const (
	prefix = "budget/"
	stop   = "stop/"
	warn   = "warn/"

	ofSwarm = "swarm"
	ofRole  = "role/"
	ofTask  = "task/"
)

const editSettings = "${EDITOR:-vi} %s && swarm"

// allowance is a budget. Zero is no bound.
type allowance struct {
	Tokens int64   `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
}

func perTask(l constitution.Limits) allowance  { return allowance{l.TaskTokens, l.TaskCost} }
func perRole(l constitution.Limits) allowance  { return allowance{l.RoleTokens, l.RoleCost} }
func perSwarm(l constitution.Limits) allowance { return allowance{l.SwarmTokens, l.SwarmCost} }

// account is some use, and the budget that it is held to.
type account struct {
	key        string // ofSwarm, or ofRole or ofTask and a name
	role, task string
	allowed    allowance
	// extra is how many times over the person has allowed it again.
	extra float64
	used  tokens.Totals
}

// spent returns the part of the first allowance that is used, by whichever
// measure is further along, and the whole budget by that measure.
func (a account) spent() (part float64, budget, unit string) {
	times := 1 + a.extra
	if n := float64(a.allowed.Tokens); n > 0 {
		part, budget, unit = float64(a.used.Total())/n, fmt.Sprintf("%.0f tokens", n*times), "tokens"
	}
	if n := a.allowed.Cost; n > 0 && a.used.Cost.Dollars()/n >= part {
		part, budget, unit = a.used.Cost.Dollars()/n, tokens.Dollars(n*times).String(), "cost"
	}
	return part, budget, unit
}

// accounts returns an account for each budget that applies now.
func accounts(team *handoff.Team, open []string, terms map[string]terms, r tokens.Report) []account {
	list := []account{{key: ofSwarm, allowed: perSwarm(team.Config.Limits), used: r.Total}}
	used := map[tokens.Key]tokens.Totals{}
	for _, by := range [][]tokens.Dimension{{tokens.ByRole, tokens.ByTask}, {tokens.ByTask}, {tokens.ByRole}} {
		for _, row := range r.By(by...) { // by role comes last, to replace the use outside any task
			used[row.Key] = row.Totals
		}
	}
	for _, m := range team.Members {
		list = append(list, account{key: ofRole + m.Name, role: m.Name, allowed: perRole(m.Limits), used: used[tokens.Key{Role: m.Name}]})
	}
	common := perTask(team.Config.Limits)
	for _, task := range open {
		t := terms[task]
		whole := account{key: ofTask + task, task: task, allowed: perTask(team.Config.Limits.With(t.Brief)), extra: t.Extra, used: used[tokens.Key{Task: task}]}
		list = append(list, whole)
		for _, m := range team.Members {
			if part, ok := used[tokens.Key{Role: m.Name, Task: task}]; ok && perTask(m.Limits) != common {
				own := perTask(m.Limits)
				if own.Tokens == common.Tokens {
					own.Tokens = 0
				}
				if own.Cost == common.Cost {
					own.Cost = 0
				}
				list = append(list, account{key: whole.key, role: m.Name, task: task, allowed: own, extra: t.Extra, used: part})
			}
		}
	}
	return slices.DeleteFunc(list, func(a account) bool { return a.allowed == allowance{} })
}

// judge returns what the person must know of some accounts. settings is the
// file in which budgets and prices are set.
func judge(list []account, r tokens.Report, settings string) []ledger.Attention {
	found := map[string]ledger.Attention{}
	for _, a := range list {
		if verdict := a.judge(r, settings); verdict.Key != "" && found[verdict.Key].Key == "" {
			found[verdict.Key] = verdict
		}
	}
	var all []ledger.Attention
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if of, warning := strings.CutPrefix(key, warn); !warning || found[stop+of].Key == "" {
			all = append(all, found[key])
		}
	}
	if i := slices.IndexFunc(r.Notices, func(n string) bool { return strings.HasPrefix(n, tokens.NotCounted) }); i >= 0 && len(list) > 0 {
		all = append(all, ledger.Attention{Key: "blind", Text: "budgets miss what is " + r.Notices[i], Command: "sf-tokens"})
	}
	return all
}

func (a account) judge(r tokens.Report, settings string) ledger.Attention {
	who, scope, by := "the swarm", "swarm", "role"
	switch {
	case a.task != "" && a.role != "":
		who, by = a.role+"'s part of "+a.task, "task"
	case a.task != "":
		who, by = a.task, "task"
	case a.role != "":
		who, scope = a.role, "role"
	}
	v := ledger.Attention{Key: stop + a.key, Task: a.task, Command: fmt.Sprintf(editSettings, text.Shell(settings))}
	part, budget, unit := a.spent()
	switch part /= 1 + a.extra; {
	case part >= 1 && a.task != "":
		v.Text = fmt.Sprintf("%s has used its budget of %s and waits; a retry allows as much again", who, budget)
		v.Command = text.Shell("swarm", "retry", a.task)
	case part >= 1:
		v.Text = fmt.Sprintf("%s has used its budget of %s and waits; raise %s_%s", who, budget, scope, unit)
	case a.allowed.Cost > 0 && a.used.Unpriced > 0:
		v.Text = fmt.Sprintf("%s waits, since its budget is in dollars and %s has no price; add one under [prices]", who, text.List(r.Unpriced, 3))
	case part >= warnAt:
		v.Key, v.Command = warn+a.key, "sf-tokens --by "+by
		v.Text = fmt.Sprintf("%s has used %.0f%% of its budget of %s", who, 100*warnAt, budget)
	default:
		return ledger.Attention{}
	}
	return v
}
