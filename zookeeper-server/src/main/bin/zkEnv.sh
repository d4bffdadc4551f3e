# shellcheck shell=bash
# Sourced by the other scripts: finds the configuration, Java and the class path. See docs/operations.md.

fail() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit "${2:-1}"
}

ZOOBINDIR=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
ZOOKEEPER_PREFIX=${ZOOBINDIR%/*}

if [[ ${1:-} == --config ]]; then
    [[ -d ${2:-} ]] || fail "--config needs a directory, and '${2:-}' is none" 2
    ZOOCFGDIR=$2
    shift 2
fi
ZOOCFGDIR=${ZOOCFGDIR:-$ZOOKEEPER_PREFIX/conf}

for settings in "$ZOOCFGDIR/zookeeper-env.sh" "$ZOOCFGDIR/java.env"; do
    if [[ -f $settings ]]; then
        # shellcheck source=/dev/null
        . "$settings"
    fi
done

# A bare name is looked for in the configuration directory.
config_file() {
    if [[ $1 == /* || ($1 == */* && -e $1) ]]; then
        printf '%s\n' "$1"
    else
        printf '%s\n' "$ZOOCFGDIR/$1"
    fi
}
ZOOCFG=$(config_file "${ZOOCFG:-zoo.cfg}")
ZOO_LOG_DIR=${ZOO_LOG_DIR:-$ZOOKEEPER_PREFIX/logs}

JAVA=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$JAVA" >/dev/null || fail "Java 25 or later is needed, and there is no $JAVA; set JAVA_HOME"
CLASSPATH="$ZOOCFGDIR:$ZOOKEEPER_PREFIX/lib/*${CLASSPATH:+:$CLASSPATH}"

# Appends to the array "flags" the words of each argument. A * in them stays a *.
add_flags() {
    local words
    read -r -d '' -a words <<<"$*" || true
    flags+=(${words[@]+"${words[@]}"})
}

# Starts "flags" afresh for a program that logs at the given level unless ZOO_LOG4J_PROP is set.
common_flags() {
    # Netty takes a slower path without Unsafe, and warns without native access.
    flags=(--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED "-Dzookeeper.log.dir=$ZOO_LOG_DIR"
        "-Dzookeeper.log.file=${ZOO_LOG_FILE:-zookeeper.log}" "-Dzookeeper.root.logger=${ZOO_LOG4J_PROP:-$1,CONSOLE}")
}

# Runs a command that reads the configuration. It sees the server's zookeeper.* properties and none of its other
# flags, which may ask for a large heap, an agent or a port.
tool() {
    local flags=() properties=() flag
    add_flags "${SERVER_JVMFLAGS:-}" "${JVMFLAGS:-}"
    for flag in ${flags[@]+"${flags[@]}"}; do
        [[ $flag != -Dzookeeper.* ]] || properties+=("$flag")
    done
    "$JAVA" --enable-native-access=ALL-UNNAMED -Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
        ${properties[@]+"${properties[@]}"} -Dlog4j.configuration=orca-tool-log4j.properties \
        -cp "$CLASSPATH" orca.server.config.ScriptTool "$@"
}
