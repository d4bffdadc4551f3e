#!/usr/bin/env bash
# Starts, stops and asks after one server. See docs/operations.md.

# shellcheck source=zkEnv.sh
. "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/zkEnv.sh"

usage="usage: zkServer.sh [--config DIR] start|start-foreground|stop|restart|status|version|print-cmd [FILE]"
(($# == 1 || $# == 2)) || fail "$usage" 2
[[ -z ${2:-} ]] || ZOOCFG=$(config_file "$2")
out=$ZOO_LOG_DIR/zookeeper.out

for name in ZOO_START_TIMEOUT ZOO_STOP_TIMEOUT ZK_SERVER_HEAP; do
    [[ ${!name:-1} =~ ^[1-9][0-9]*$ ]] || fail "$name=${!name} is not a whole number above 0" 2
done

# Sets the array "server" to the command that runs the server.
server_command() {
    common_flags INFO
    flags+=(-XX:+ExitOnOutOfMemoryError)
    if [[ ${JMXDISABLE:-false} == false && -n ${JMXPORT:-} ]]; then
        flags+=("-Dcom.sun.management.jmxremote.port=$JMXPORT" "-Dcom.sun.management.jmxremote.rmi.port=$JMXPORT"
            "-Dcom.sun.management.jmxremote.authenticate=${JMXAUTH:-false}"
            "-Dcom.sun.management.jmxremote.ssl=${JMXSSL:-false}")
        if [[ ${JMXLOCALONLY:-false} == true ]]; then
            flags+=(-Dcom.sun.management.jmxremote.host=127.0.0.1)
            JMXHOSTNAME=${JMXHOSTNAME:-127.0.0.1}
        fi
        [[ -z ${JMXHOSTNAME:-} ]] || flags+=("-Djava.rmi.server.hostname=$JMXHOSTNAME")
    fi
    [[ -z ${ZK_SERVER_HEAP:-} ]] || flags+=("-Xmx${ZK_SERVER_HEAP}m")
    add_flags "${SERVER_JVMFLAGS:-}" "${JVMFLAGS:-}"
    server=("$JAVA" "${flags[@]}" -cp "$CLASSPATH" org.apache.zookeeper.server.quorum.QuorumPeerMain "$ZOOCFG")
}

require_config() {
    [[ -f $ZOOCFG ]] || fail "$ZOOCFG is missing. Copy one of $ZOOKEEPER_PREFIX/conf/zoo-*.cfg there, or use --config" 2
}

find_pid_file() {
    if [[ -z ${ZOOPIDFILE:-} ]]; then
        require_config
        ZOOPIDFILE=$(tool data-dir "$ZOOCFG") || exit
        ZOOPIDFILE+=/zookeeper_server.pid
    fi
}

# After a crash or a reboot, the number in the pid file may belong to some other program.
is_server() {
    [[ $1 =~ ^[1-9][0-9]*$ ]] || return
    if [[ -d /proc/self ]]; then
        grep -qsa org.apache.zookeeper.server. "/proc/$1/cmdline"
    else
        ps -ww -o args= -p "$1" | grep -q org.apache.zookeeper.server.
    fi
}

# A process loses its command line before its ports and files are closed.
has_exited() {
    if [[ -d /proc/self ]]; then
        ! grep -qs '^State:[[:space:]]*[^ZX[:space:]]' "/proc/$1"/task/*/status
    else
        ! kill -0 "$1" 2>/dev/null
    fi
}

read_pid() {
    pid=
    [[ ! -e $ZOOPIDFILE ]] || pid=$(cat -- "$ZOOPIDFILE") || exit
}

start() {
    local started=$ZOOPIDFILE.started deadline=$((SECONDS + ${ZOO_START_TIMEOUT:-60}))
    require_config
    read_pid
    ! is_server "$pid" || fail "already running as process $pid"
    { mkdir -p -- "$(dirname -- "$ZOOPIDFILE")" && : >"$ZOOPIDFILE"; } || fail "cannot write $ZOOPIDFILE"
    { mkdir -p -- "$ZOO_LOG_DIR" && [[ -w $ZOO_LOG_DIR ]]; } || fail "cannot write to $ZOO_LOG_DIR; set ZOO_LOG_DIR"
    [[ ! -s $out ]] || mv -f -- "$out" "$out.1"
    rm -f -- "$started"
    server_command

    printf 'Starting zookeeper ... '
    # In a process group of its own, where a Ctrl-C meant for this script or its caller does not reach it.
    set -m
    nohup "${server[0]}" "-Dorca.startedFile=$started" "${server[@]:1}" </dev/null >"$out" 2>&1 &
    pid=$!
    set +m
    echo "$pid" >"$ZOOPIDFILE"
    until [[ -e $started ]]; do
        if has_exited "$pid"; then
            echo "FAILED TO START"
            rm -f -- "$ZOOPIDFILE"
            grep -v ' INFO ' -- "$out" | tail -n 20 >&2
            fail "see the logs in $ZOO_LOG_DIR"
        elif ((SECONDS > deadline)); then
            echo "STILL STARTING as process $pid; see $out"
            return
        fi
        sleep 0.1
    done
    rm -f -- "$started"
    echo STARTED
}

# Never kills: the server is making durable what it has acknowledged.
stop() {
    local deadline=$((SECONDS + ${ZOO_STOP_TIMEOUT:-60}))
    read_pid
    printf 'Stopping zookeeper ... '
    if is_server "$pid"; then
        kill -TERM "$pid" || fail "cannot signal process $pid"
        until has_exited "$pid"; do
            ((SECONDS <= deadline)) || fail "process $pid is still running after ${ZOO_STOP_TIMEOUT:-60} s; see $out"
            sleep 0.1
        done
        echo STOPPED
    else
        echo "no zookeeper to stop (none is named in $ZOOPIDFILE)"
    fi
    rm -f -- "$ZOOPIDFILE" "$ZOOPIDFILE.started"
}

case $1 in
    start | stop)
        find_pid_file
        "$1"
        ;;
    restart)
        find_pid_file
        # A bad edit must not cost a running server.
        tool check "$ZOOCFG" || exit
        stop
        start
        ;;
    start-foreground)
        require_config
        server_command
        exec "${server[@]}"
        ;;
    status)
        require_config
        tool status "$ZOOCFG"
        ;;
    version)
        tool version
        ;;
    print-cmd)
        server_command
        printf '%q ' "${server[@]}"
        echo
        ;;
    *)
        fail "$usage" 2
        ;;
esac
