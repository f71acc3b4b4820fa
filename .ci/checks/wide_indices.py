"""A year of daily indices of 980 fields, on a node with the least memory. Usage: wide_indices.py PORT create|overfill

Run `create`, restart the node, and run `overfill`. No two indices share a field name, which is the costliest case.
"""

import http.client
import json
import sys

INDICES = 350
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=120)


def call(method, path, body=None):
    connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def write(day):
    """Each string is mapped as text with a keyword multi-field."""
    return call("PUT", f"/logs-{day}/_doc/1", {f"day{day}_field{n}": f"value {n}" for n in range(490)})


def expect_searches(count):
    assert call("POST", "/logs-*/_refresh")[0] == 200
    for query, total in (("value", count), ("day7_field3:3", 1)):
        status, found = call("GET", f"/logs-*/_search?size=1&q={query}")
        assert status == 200 and found["_shards"]["failed"] == 0, found
        assert found["hits"]["total"]["value"] == total, (query, found["hits"]["total"])


if sys.argv[2] == "create":
    for day in range(INDICES):
        assert (answer := write(day))[0] == 201, (day, answer)
    expect_searches(INDICES)
    assert len(call("GET", "/logs-*/_mapping")[1]) == INDICES
    print(f"wide indices: {INDICES} are written and searched")
else:
    expect_searches(INDICES)
    day = INDICES
    while (answer := write(day))[0] == 201:
        day += 1
        assert day < 2 * INDICES, "nothing was refused"
    assert answer[0] == 400 and "raise --memory" in answer[1]["error"]["reason"], answer
    expect_searches(day)
    for old in (0, 1):
        assert call("DELETE", f"/logs-{old}")[0] == 200
    assert write(day)[0] == 201
    print(f"wide indices: all are there after a restart, and number {day + 1} was refused until others were deleted")
