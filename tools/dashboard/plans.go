package dashboard

import (
	"fmt"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

const gaugeWidth = 10

func (m *model) planList() list {
	all, name := m.swarm.plans, len("PLANS")
	for _, p := range all {
		name = min(max(name, len(p.Name)), mostName)
	}
	columns := func(title, stage, landed, goal string) string {
		return fmt.Sprintf("%s  %s  %s  %s", fit(title, name), fit(stage, len(plan.Unapproved)), fit(landed, gaugeWidth+len(" 100/1000")), goal)
	}
	return list{bold.on(columns("PLANS", "STAGE", "LANDED", "GOAL")), len(all), func(i int) string {
		p := all[i]
		full := gaugeWidth * p.Landed / max(len(p.Tasks), 1)
		gauge := green.on(strings.Repeat("█", full)) + faint.on(strings.Repeat("░", gaugeWidth-full))
		return columns(text.Line(p.Name), string(p.Stage), fmt.Sprintf("%s %d/%d", gauge, p.Landed, len(p.Tasks)), text.Line(p.Goal))
	}}
}

func planLine(it plan.Item) styledLine {
	tone := map[plan.State]style{plan.Running: green, plan.Landed: faint, plan.Failed: red, plan.Blocked: yellow}[it.State]
	return styledLine{tone, text.Line(strings.TrimPrefix(it.Checkbox(), "- "))}
}

// planPreview lists a plan's tasks with those that matter now first.
func planPreview(p plan.View, width, height int) []string {
	lines := []string{rule(bold.on(text.Line(p.Name))+faint.on(" enter shows all of it"), width)}
	for _, it := range p.Foremost(max(height, 0)) {
		line := planLine(it)
		lines = append(lines, line.style.on(fit(line.text, width)))
	}
	return lines
}

// planSheet shows a whole plan, phase by phase.
func planSheet(p plan.View) *dialog {
	body := plainLines(strings.TrimSpace(p.Goal + "\n" + strings.TrimSpace(p.Remark+" "+p.Omissions())))
	for i, it := range p.Tasks {
		if i == 0 || p.Tasks[i-1].Phase != it.Phase {
			body = append(body, styledLine{}, styledLine{bold, fmt.Sprint("Phase ", it.Phase)})
		}
		body = append(body, planLine(it))
	}
	return &dialog{question: fmt.Sprintf("%s: %s, %d of %d landed", p.Name, p.Stage, p.Landed, len(p.Tasks)), body: body}
}
