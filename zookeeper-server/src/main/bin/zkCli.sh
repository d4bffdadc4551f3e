#!/usr/bin/env bash
# ZooKeeper's command-line client: zkCli.sh [--config DIR] [-server HOST:PORT] [COMMAND ...]

# shellcheck source=zkEnv.sh
. "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/zkEnv.sh"

common_flags WARN
add_flags "-Xmx${ZK_CLIENT_HEAP:-256}m" "${CLIENT_JVMFLAGS:-}" "${JVMFLAGS:-}"
exec "$JAVA" "${flags[@]}" -cp "$CLASSPATH" org.apache.zookeeper.ZooKeeperMain "$@"
