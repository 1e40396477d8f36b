# Needs Ghostty 1.3 or later on macOS. tmux sets the title.
terminal_backend_label() { echo Ghostty; }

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

terminal_window_exists() {
	applescript_says "$1" <<'END'
on run {windowID}
	if application "Ghostty" is not running then return false
	tell application "Ghostty" to return exists (first window whose id is windowID)
end run
END
}

terminal_close_window() {
	osascript - "$1" <<'END'
on run {windowID}
	if application "Ghostty" is running then tell application "Ghostty" to close window (first window whose id is windowID)
end run
END
}
