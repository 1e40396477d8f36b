package constitution

// Rules returns a role's Prompt less what it says of the team and the route.
// The program does the routing, so a conversation can outlast a change to those.
func Rules(root string, c *Config, r Role) (string, error) {
	alone := *c
	r.Next, r.OffRoute = []string{"another"}, false
	alone.Roles, alone.Cards = []Role{r}, nil
	if c.Roles[0].Base != r.Base {
		alone.Roles = []Role{{}, r}
	}
	return Prompt(root, &alone, r)
}
