terminal_backend_label() { echo Windows Terminal; }
terminal_backend_tracks_windows() { return 1; }

terminal_open_session() {
	local words=(--title "$2" wsl.exe ${WSL_DISTRO_NAME:+--distribution "$WSL_DISTRO_NAME"}
		--exec "$(command -v tmux)" -u -S "$TMUX_SOCKET" attach-session -t "=$1")
	# To wt.exe, a bare semicolon starts another command.
	wt.exe --window new new-tab "${words[@]//;/\\;}" >&2
}
