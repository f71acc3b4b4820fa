#!/usr/bin/env bash
# Write events from librdkafka, with each of its codecs: the counter is exact, and each event has one result.
set -euo pipefail
node=$1 kafka=$2
codecs=(none gzip snappy lz4 zstd)
each=1000
total=$((each * ${#codecs[@]}))
results() { timeout 120 kcat -C -q -b "$kafka" -t tidemark.results -X isolation.level=read_committed "$@"; }
earlier=$(results -e | wc -l) # Other checks may have sent events to this node.

for codec in "${codecs[@]}"; do
  seq "$each" | sed 's/.*/&|{"request_id": "'"$codec"'&", "update": {"_index": "kcat", "_id": "1", "script": "ctx._source.n++", "upsert": {"n": 1}}}/' |
    kcat -P -b "$kafka" -t tidemark.writes -K '|' -z "$codec" -X enable.idempotence=true
done

answered=$(results -c $((earlier + total)) | grep '"_index":"kcat"' |
  grep '"status":20[01]' | cut -d '"' -f 4 | sort -u | wc -l)
counter=$(curl --silent --fail "$node/kcat/_source/1")
curl --silent --fail --output /dev/null -X DELETE "$node/kcat"
echo "$answered of $total events have a result; the counter is $counter"
[ "$answered" = "$total" ] && [ "$counter" = "{\"n\":$total}" ]
