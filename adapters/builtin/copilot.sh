# A copilot hook that puts a tool call to the guard. copilot shows the model a
# reason only if it comes as JSON, and denies every call if a hook fails.
reason=$(swarm guard 2>&1)
[ $? -eq 2 ] || exit 0
printf '{"permissionDecision": "deny", "permissionDecisionReason": "%s"}\n' \
	"$(printf %s "$reason" | tr '\001-\037' '[ *]' | sed 's/["\\]/\\&/g')"
