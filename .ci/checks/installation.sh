#!/usr/bin/env bash
# Runs the demo from the tarball, as a user who is not root: installation.sh NEW_FOLDER PORT
set -euo pipefail
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
folder=$1
port=$2
url=http://127.0.0.1:$port
home=$folder/home
umask 022
mkdir -p "$home" "$folder/opt dir"

tar -xzf "$("$checkout/bin/package")" -C "$folder/opt dir"
ln -s "$folder/opt dir"/tidemark-*/bin/tidemark "$folder/tidemark"

as_user=(env HOME="$home")
if ((EUID == 0)); then
  chown -R nobody "$home"
  as_user+=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi
cd "$home"

"${as_user[@]}" "$folder/tidemark" demo --http-port "$port" --redis-port 0 --kafka-port 0 >"$folder/demo.log" &
node=$!
trap 'kill "$node"; wait' EXIT
until grep -qs 'overwrites nothing' "$folder/demo.log"; do
  kill -0 "$node"
  ((SECONDS < 600))
  sleep 0.5
done
test "$(stat -c %u data/lock)" -ne 0
curl --silent --fail --get "$url/houses/_search" --data-urlencode 'q=title:地铁' | grep '"_id"' >/dev/null
curl --silent --fail --location --output /dev/null "$url/_console"
"${as_user[@]}" "$folder/tidemark" backup demo.backup --url "$url"
