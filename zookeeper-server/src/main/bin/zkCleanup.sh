#!/usr/bin/env bash
# Deletes all but the newest snapshots, and the logs that only older ones need. The server may be running.

# shellcheck source=zkEnv.sh
. "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/zkEnv.sh"

[[ ${1:-} != -n ]] || shift
(($# == 1)) || fail "usage: zkCleanup.sh [--config DIR] -n SNAPSHOTS_TO_KEEP" 2
tool purge "$ZOOCFG" "$1"
