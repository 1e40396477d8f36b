package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"swarmforge/tools/plan"
)

func TestLongPlanShowsItsFailureFirst(t *testing.T) {
	item := func(id string, state plan.State) []plan.Item {
		return []plan.Item{{ID: id, State: state}}
	}
	tasks := slices.Concat(item("done", plan.Landed), slices.Repeat(item("later", plan.Waiting), 1000), item("busy", plan.Running), item("broken", plan.Failed))
	page := html(t, &Report{Plans: []Plan{newPlan(plan.View{Name: "login", Tasks: tasks})}})
	if !regexp.MustCompile(`<b>broken</b>.*\s+.*<b>busy</b>(.*\s+.*<b>later</b>){48}.*\s+.*<code>swarm plan show login</code>`).MatchString(page) {
		t.Errorf("got:\n%s", page)
	}
}

func TestADroppedTaskIsNamed(t *testing.T) {
	page := html(t, &Report{Plans: []Plan{newPlan(plan.View{Name: "login", Dropped: []plan.Task{{ID: "lockout"}}})}})
	if !strings.Contains(page, "Dropped, and not done: lockout.") {
		t.Errorf("got:\n%s", page)
	}
}
