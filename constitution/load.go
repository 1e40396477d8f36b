package constitution

import (
	"fmt"
	"path/filepath"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
)

// Load resolves the conf and settings of the project in root. getenv gives the
// conf's variables, as os.LookupEnv does. The error lists every problem, one a
// line, as "file:line: cause; remedy".
func Load(root string, getenv func(string) (string, bool)) (*Config, error) {
	confPath, err := Find(root)
	if err != nil {
		return nil, err
	}
	var p project
	if p.confFile, err = filepath.Rel(root, confPath); err != nil {
		return nil, err
	}
	if p.conf, err = text.ReadFile(confPath, MaxConfSize); err != nil {
		return nil, err
	}
	if p.settings, err = readSettings(root, confPath); err != nil {
		return nil, err
	}
	if p.rolePrompts, err = promptFiles(root, rolesDir); err != nil {
		return nil, err
	}
	top, err := promptFiles(root, ".")
	if err != nil {
		return nil, err
	}
	p.ownConstitution = top[constitutionName] != ""
	p.misnamed = misnamed(root)
	return p.resolve(getenv)
}

// LoadGates returns the project-wide gates of the folder root, which needs
// neither a conf nor settings.
func LoadGates(root string) (Gates, error) {
	path := filepath.Join(SettingsDir(root), SettingsName)
	src, err := readSettings(root, path)
	if err != nil {
		return Gates{}, err
	}
	file, err := tomlfile.Parse(path, src)
	if err != nil {
		return Gates{}, err
	}
	gates := DefaultGates()
	err = file.Decode(&gates, "gates")
	return gates, err
}

// project is what Load reads from the disk.
type project struct {
	confFile        string
	conf, settings  string
	rolePrompts     map[string]string
	ownConstitution bool
	misnamed        []string
}

func (p project) resolve(getenv func(string) (string, bool)) (*Config, error) {
	found := &findings{confFile: p.confFile}
	conf := parseConf(found, p.conf, getenv)
	settings := parseSettings(conf, filepath.Join(filepath.Dir(p.confFile), SettingsName), p.settings)

	c := settings.project()
	c.ConfFile, c.OwnConstitution = p.confFile, p.ownConstitution

	counts := make([]int, len(conf.roles))
	for i := range conf.roles {
		r := &conf.roles[i]
		s := settings.role(r.Base, p.defaults(settings, *r, i == 0))
		s.apply(r)
		if i == 0 { // its conversation spans the tasks that it starts and lands
			r.Fresh, r.Renew = false, r.Fresh
		}
		counts[i] = s.Count
	}
	settings.link()
	c.Cards = conf.resolveCards()

	for i, r := range conf.roles {
		c.Roles = append(c.Roles, settings.spread(r, counts[i], MaxRoles-len(c.Roles))...)
	}
	found.checkUnique(c.Roles)

	if err := found.err(); err != nil {
		return nil, err
	}
	c.Notices = found.notices
	for _, name := range p.misnamed {
		c.Notices = append(c.Notices, name+" is not read; take .txt off its name")
	}
	return c, nil
}

// defaults returns a role's settings as they are before its own table applies.
func (p project) defaults(settings settings, r Role, first bool) roleSettings {
	name, builtin := strings.ToLower(r.Base), ""
	switch {
	case p.rolePrompts[name] != "":
	case isBuiltinRole(name):
		builtin = name
	default:
		hint := ""
		if near, edits := text.Nearest(name, builtinNames(rolesDir, promptExt)); edits <= min(2, len(near)/3) {
			hint = fmt.Sprintf(", or rename it %q", near)
		}
		settings.notice(r.Line, "%s has no prompt and gets a general one; write %s%s",
			r.Base, filepath.Join(projectDir, rolesDir, r.Base+promptExt), hint)
	}
	s := settings.inherited(builtin)
	if first { // the person talks to it, and tasks end with it
		s.Fresh, s.Lazy, s.Route = p.rolePrompts[name] == "", false, true
	}
	if p.ownConstitution { // its prompts expect one long conversation
		s.Fresh = false
	}
	return s
}
