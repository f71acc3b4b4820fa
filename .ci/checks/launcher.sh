#!/usr/bin/env bash
# Starts an unpacked tarball that has no cache of classes yet, several times at once: launcher.sh FOLDER
set -euo pipefail
root=$1
output=$(mktemp)
trap 'rm -f "$output"' EXIT
. "$root/bin/jdk.sh"
((jdk_version >= 25)) || { echo "JDK $jdk_version keeps no cache of classes." && exit; }
rm -f "$root"/lib/classes-*.aot

fail() { echo "$1" >&2 && exit 1; }
# This installation's JVMs are told from all others by their class path.
jvms() { ps -eww -o args= | grep -F -- "-cp $root/lib/" | grep -c '[r]ehearse$' || true; }

for signal in TERM KILL; do
  "$root/bin/tidemark" start --help &>/dev/null &
  launcher=$!
  until (($(jvms) > 0)); do kill -0 $launcher && sleep 0.1; done
  kill -$signal $launcher
  wait $launcher 2>/dev/null || true
  while (($(jvms) > 0)); do sleep 0.1; done
  # A JVM that was left to run has written its cache by now. After one that was ended, only the lock has yet to go.
  deadline=$((SECONDS + 20))
  while compgen -G "$root/lib/classes-*" >/dev/null; do
    ((SECONDS < deadline)) || fail "after SIG$signal, the launcher's JVM ran on"
    sleep 0.1
  done
done

for _ in 1 2 3; do "$root/bin/tidemark" start --help >>"$output" 2>&1 & done
wait
(($(grep -c '^Usage' "$output") == 3)) || fail "not every launcher started Tidemark"
(($(grep -c '^Preparing' "$output") == 1)) || fail "more than one launcher built the cache"
caches=("$root"/lib/classes-*)
[[ ${#caches[@]} == 1 && -s ${caches[0]} ]] || fail "lib/ should hold one cache, but has: ${caches[*]}"
