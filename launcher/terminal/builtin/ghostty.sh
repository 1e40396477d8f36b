# Needs Ghostty 1.3 or later on macOS. tmux sets the title.
terminal_backend_label() { echo Ghostty; }

application=Ghostty
window='(first window whose id is windowID)'
closing="close window $window"

terminal_open_session() {
	osascript - "$(attaching "$1")" "$WORKING_DIR" <<'END'
on run {commandLine, folderPath}
	tell application "Ghostty"
		activate
		set theSetup to new surface configuration
		set initial working directory of theSetup to folderPath
		set initial input of theSetup to commandLine & linefeed
		return id of (new window with configuration theSetup)
	end tell
end run
END
}
