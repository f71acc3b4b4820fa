#!/usr/bin/env bash
# Runs the demo from the tarball and from a fresh clone, as a user who is not root: installation.sh NEW_FOLDER PORT
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
folder=$1
port=$2
url=http://127.0.0.1:$port
home=$folder/home
umask 022
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" # Short builds end sooner so.
mkdir -p "$home/.m2" "$folder/opt dir"

tar -xzf "$("$checkout/bin/package")" -C "$folder/opt dir"
ln -s "$folder/opt dir"/tidemark-*/bin/tidemark "$folder/tidemark"
git clone --quiet "file://$checkout" "$home/clone"
cp -r ~/.m2/repository "$home/.m2" # Spares the clone its downloads.

as_user=(env HOME="$home" MAVEN_OPTS="$MAVEN_OPTS -Duser.home=$home")
if ((EUID == 0)); then
  chown -R nobody "$home"
  as_user+=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi
cd "$home"

# In a subshell, whose exit stops the node.
demo_works() (
  launcher=$1
  data=$2
  "${as_user[@]}" "$launcher" demo --data "$data" --http-port "$port" --redis-port 0 --kafka-port 0 >"$folder/$data.log" &
  node=$!
  trap 'kill "$node"; wait' EXIT
  until grep -qs 'overwrites nothing' "$folder/$data.log"; do
    kill -0 "$node"
    ((SECONDS < 600))
    sleep 0.5
  done
  test "$(stat -c %u "$data/lock")" -ne 0
  curl --silent --fail --get "$url/houses/_search" --data-urlencode 'q=title:地铁' | grep '"_id"' >/dev/null
  curl --silent --fail --location --output /dev/null "$url/_console"
  "${as_user[@]}" "$launcher" backup "$data.backup" --url "$url"
)

demo_works "$folder/tidemark" tarball-data
demo_works clone/bin/tidemark clone-data
