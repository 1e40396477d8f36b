#!/bin/sh
# Runs the SwarmForge helper that it is called as, from this checkout, building
# it first if the source has changed. The other helpers are links to this file.
exec "$(dirname "$(readlink -f -- "$0")")/../run.sh" swarm "${0##*/}" "$@"
