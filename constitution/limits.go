package constitution

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Limits bound every wait and retry. None may be negative, and those tagged
// positive may not be zero.
type Limits struct {
	// Batch is the most items that a batch role takes at once.
	Batch int `json:"batch" toml:"batch" positive:"true"`
	// Rounds is how often a task or a thread of notes may go back to a role.
	Rounds int `json:"rounds" toml:"rounds" positive:"true"`

	// Retries is how often a wake is repeated; the first wait is RetryAfter,
	// and each later one is twice the last.
	Retries    int      `json:"retries" toml:"retries"`
	RetryAfter Duration `json:"retry_after" toml:"retry_after" positive:"true"`
	// Reminders is how often an agent that rests on a task is reminded of it.
	Reminders   int      `json:"reminders" toml:"reminders"`
	RemindAfter Duration `json:"remind_after" toml:"remind_after" positive:"true"`
	// Crashes is how many in 15 minutes leave an agent down.
	Crashes int `json:"crashes" toml:"crashes" positive:"true"`
	// StallAfter is how long a busy screen may stay unchanged.
	StallAfter Duration `json:"stall_after" toml:"stall_after" positive:"true"`
	// RateLimitWait is the pause after a rate limit that names no reset time.
	RateLimitWait Duration `json:"rate_limit_wait" toml:"rate_limit_wait" positive:"true"`

	// Guardrails bound what a role does for one task. Zero turns one off. Repeats
	// and Errors count calls in a row.
	ToolCalls int `json:"tool_calls" toml:"tool_calls"`
	Minutes   int `json:"minutes" toml:"minutes"`
	Repeats   int `json:"repeats" toml:"repeats"`
	Errors    int `json:"errors" toml:"errors"`
	// StopOnMinutes and StopOnErrors make those two stop the agent, as the others do.
	StopOnMinutes bool `json:"stop_on_minutes,omitempty" toml:"stop_on_minutes"`
	StopOnErrors  bool `json:"stop_on_errors,omitempty" toml:"stop_on_errors"`

	// Budgets are in tokens or US dollars. Zero is none. In a role's own limits,
	// those for a task bound that role's part of it.
	TaskTokens  int64   `json:"task_tokens,omitempty" toml:"task_tokens"`
	TaskCost    float64 `json:"task_cost,omitempty" toml:"task_cost"`
	RoleTokens  int64   `json:"role_tokens,omitempty" toml:"role_tokens"`
	RoleCost    float64 `json:"role_cost,omitempty" toml:"role_cost"`
	SwarmTokens int64   `json:"swarm_tokens,omitempty" toml:"swarm_tokens"`
	SwarmCost   float64 `json:"swarm_cost,omitempty" toml:"swarm_cost"`
}

// MaxCost is the largest budget, in dollars.
const MaxCost = 1e9

// DefaultLimits returns the limits of a project that sets none.
func DefaultLimits() Limits {
	return Limits{
		Batch:         50,
		Rounds:        5,
		Retries:       5,
		RetryAfter:    Duration{10 * time.Second},
		Reminders:     2,
		RemindAfter:   Duration{time.Minute},
		Crashes:       5,
		StallAfter:    Duration{15 * time.Minute},
		RateLimitWait: Duration{5 * time.Minute},
		ToolCalls:     200,
		Minutes:       30,
		Repeats:       10,
		Errors:        5,
	}
}

// BudgetHeader is the header of mail that sets limits for its task, as in
// "minutes=30 tool_calls=100 tokens=200000 cost=2.5".
const BudgetHeader = "budget"

// With returns l with what a BudgetHeader sets. Whatever in it is not a known
// name with a positive number changes nothing.
func (l Limits) With(budget string) Limits {
	for word := range strings.FieldsSeq(strings.ToLower(budget)) {
		name, number, _ := strings.Cut(word, "=")
		n, err := strconv.ParseFloat(number, 64)
		if err != nil || !(n > 0) {
			continue
		}
		whole := math.Ceil(min(n, 1e15))
		switch name {
		case "minutes":
			l.Minutes = int(whole)
		case "tool_calls":
			l.ToolCalls = int(whole)
		case "tokens":
			l.TaskTokens = int64(whole)
		case "cost":
			l.TaskCost = min(n, MaxCost)
		}
	}
	return l
}
