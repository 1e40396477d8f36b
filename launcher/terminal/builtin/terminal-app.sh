terminal_backend_label() { echo Terminal; }

application=Terminal
window='window id (windowID as integer)'
closing='close (every window whose id is (windowID as integer))'

terminal_open_session() {
	osascript - "$(attaching "$1")" "$2" <<'END'
on run {commandLine, windowTitle}
	tell application "Terminal"
		activate
		set newTab to do script commandLine
		set custom title of newTab to windowTitle
		return id of front window
	end tell
end run
END
}
