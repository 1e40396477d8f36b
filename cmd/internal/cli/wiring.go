package cli

// subcommands returns the subcommands of swarm.
func subcommands() []command {
	return []command{
		initCommand, demoCommand, attachCommand, restartCommand, pauseCommand, resumeCommand, cleanCommand, resetCommand,
		statusCommand, watchCommand, logCommand, reportCommand, statsCommand,
		doctorCommand, configCommand, exportCommand, archiveCommand,
		sendCommand, approveCommand, rejectCommand, answerCommand, retryCommand, cancelCommand, wakeCommand,
		nextCommand, doneCommand, askCommand, consultCommand, reserveCommand, releaseCommand,
		rememberCommand, recallCommand, mapCommand,
		checkCommand, evidenceCommand, overrideCommand, planCommand,
		daemonCommand, guardCommand, scriptedAgentCommand,
	}
}

// programs returns the other names that the swarm program answers to.
func programs() map[string]command {
	all := helpers()
	all["close-swarm"], all["sf-queue"], all["sf-tokens"] = closeCommand, queueCommand, tokensCommand
	return all
}

// siblings are the programs beside swarm that it runs.
var siblings = []string{"swarm-scan", "swarm-sqlite"}

// daemonParts plug features into the engine. Their steps run in this order.
var daemonParts = []func(*engine) error{
	serveGates, keepLimits, keepMemory, keepStatusLine, notifyPerson, conductPlans, keepWindows, keepDigests,
}
