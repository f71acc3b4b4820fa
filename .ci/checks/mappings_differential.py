#!/usr/bin/env python3
"""Sends awkward values to every field type on Tidemark and on OpenSearch, and compares what they make of them.

Left out, because Tidemark follows Elasticsearch 9 there: "NaN" for an integer, years of five digits, the nanoseconds
that doc values show, and a bound that a half_float or scaled_float cannot hold.

Usage: mappings_differential.py TIDEMARK_URL PEER_URL [INDEX_PREFIX]
"""

import json
import math
import sys
import urllib.error
import urllib.request

NUMBERS = """0 -1 7 127 128 -129 32768 2147483648 9223372036854775807 9223372036854775808 1.5 -1.5 0.1 1e2 65504 70000
    1e39 1e400 "7" "7.9" "" "x" "1e2" true null [] [1,[2,null]] {"a":1}""".split()
STRINGS = """ "" "a" "A" "房子" "abcdef" 1.10 1e3 true null [] ["b","a","b"] {"a":1}""".split()
DATES = """ "2024" "2024-02" "2024-02-29" "2023-02-29" "2024-2-9" "2024-02-29T07" "2024-02-29T07:08"
    "2024-02-29T07:08:09.123Z" "2024-02-29T07:08:09+08:00" "2024-02-29T07:08:09-0130" "2024-02-29T24:00:00"
    "2024/02/29" "1969-12-31" "2300-01-01" 1709190489123 "1709190489123" 0 -100000000000 "" "now" true null {"a":1}""".split()
FLAGS = """true false "true" "false" "" "yes" 0 1 null [true,false]""".split()
ADDRESSES = """ "10.0.0.1" "::1" "::ffff:1.2.3.4" "2001:DB8::1" "10.0.0" "10.0.0.0/8" "localhost" "" 1 null""".split()
POINTS = """ [113.3,23.1] "23.1,113.3" {"lat":23.1,"lon":113.3} {"lat":"1","lon":"2"} {"lat":1} {"lat":1,"lon":2,"x":3}
    {"type":"Point","coordinates":[1,2]} "ws0e9" [[1,2],[3,4]] [1] [1,2,3] [0,91] [181,0] "x,y" true null []""".split()
NUMBER_BOUNDS = ["-1", "0.125", "1.5", "7", "100"]
DATE_BOUNDS = ["2024-02", "2024-02-29", "2024-02-29T07:08", "2024-02-29||/M", "2024-02-29||+1d/d", "1709190489123"]

# The definition of a field, the values sent to it, and the bounds that it is then searched with.
FIELDS = [
    *(({"type": kind}, NUMBERS, NUMBER_BOUNDS) for kind in "long integer short byte double float half_float".split()),
    ({"type": "scaled_float", "scaling_factor": 10}, NUMBERS[:8] + NUMBERS[10:16], ["-1", "0.1", "7"]),
    ({"type": "integer", "coerce": False}, NUMBERS, NUMBER_BOUNDS),
    ({"type": "short", "ignore_malformed": True, "null_value": 5}, NUMBERS[:-1], NUMBER_BOUNDS),
    ({"type": "keyword"}, STRINGS, ["a", "1.10", "b"]),
    ({"type": "keyword", "null_value": "none", "normalizer": "lowercase"}, STRINGS, ["A", "none"]),
    ({"type": "date"}, DATES, DATE_BOUNDS),
    ({"type": "date_nanos"}, DATES, DATE_BOUNDS),
    ({"type": "date", "format": "yyyy/MM/dd||epoch_second"}, DATES, ["2024/02/29", "0"]),
    ({"type": "date", "format": "date_optional_time"}, DATES, DATE_BOUNDS[:3]),
    ({"type": "boolean"}, FLAGS, ["true", "false"]),
    ({"type": "ip"}, ADDRESSES, ["10.0.0.1", "::1"]),
    ({"type": "geo_point"}, POINTS, []),
]

DYNAMIC_DOCUMENTS = [
    {"a": 1, "b": 1.5, "c": True, "d": "text", "e": "2024-02-29", "f": "2024", "g": "2024-02-29 07:08"},
    {"h": None, "i": [], "j": {}, "k": [None, [{"l": 1}, {"m": "x"}]], "n.o.p": 1, "n": {"q": 2}},
    {"a": "x"},
    {"a": {"b": 1}},
    {"n": 1},
    {"r": [1, "x"]},
    {"": 1},
    {"s..t": 1},
    {"_id": 1},
    {"_routing": "x"},
]

# Whole mappings, each with documents to send to it.
MAPPINGS = [
    ({}, DYNAMIC_DOCUMENTS),
    (
        {
            "dynamic": "strict",
            "properties": {"a": {"type": "object", "dynamic": True}, "b": {"type": "object", "dynamic": False}},
        },
        [{"x": 1}, {"x": None}, {"x": []}, {"a.x": 1}, {"b": {"x": [{"y": 1}]}}, {"a": None}, {"a": [{"y": "z"}]}],
    ),
    (
        {"date_detection": False, "numeric_detection": True, "_meta": {"owner": {"team": 1}}},
        [{"a": "2024-02-29", "b": "7", "c": "1.5", "d": "7x"}],
    ),
    ({"dynamic_date_formats": ["MM/dd/yyyy"]}, [{"a": "02/29/2024", "b": "2024-02-29"}]),
    (
        {
            "dynamic_templates": [
                {"places": {"match": "*_at", "mapping": {"type": "geo_point"}}},
                {"lists": {"match": "list", "match_mapping_type": "object", "mapping": {"type": "nested"}}},
                {"plain": {"path_match": "list.*", "path_unmatch": "*.id", "mapping": {"index": False}}},
                {
                    "words": {
                        "match_mapping_type": "string",
                        "unmatch": "all",
                        "mapping": {"type": "keyword", "copy_to": "all"},
                    }
                },
            ]
        },
        [{"home_at": [1, 2], "work_at": {"lat": 1, "lon": 2}, "list": [{"id": 1, "n": 2, "s": "x"}], "w": "y"}],
    ),
    ({"_source": {"includes": ["a*"], "excludes": ["ab"]}, "_routing": {"required": False}}, [{"a": 1, "ab": 2}]),
    ({"enabled": False}, [{"a": 1}]),
    (
        {
            "properties": {
                "t": {
                    "type": "text",
                    "analyzer": "english",
                    "search_analyzer": "simple",
                    "index_options": "offsets",
                    "norms": False,
                    "store": True,
                    "position_increment_gap": 5,
                    "term_vector": "yes",
                },
                "o": {"enabled": False},
                "x.y": {"type": "binary"},
                "l": {"type": "alias", "path": "t"},
                "s": {"type": "completion", "contexts": [{"name": "c", "type": "category", "path": "k"}]},
                "k": {"type": "keyword", "meta": {"unit": "m"}, "doc_values": False},
            }
        },
        [
            {"o": 1},
            {"o": [{"a": 1}]},
            {"l": "x"},
            {"x": {"y": "aGk="}},
            {"s": "a"},
            {"s": "a", "k": "b"},
            {"s": {"input": ["a", "b"], "weight": "3", "contexts": {"c": ["d"]}}},
            {"s": {"input": "a", "other": 1}},
        ],
    ),
]


def call(server, method, path, body=None):
    text = body if body is None or isinstance(body, str) else json.dumps(body)
    request = urllib.request.Request(
        server + path, text and text.encode(), {"Content-Type": "application/json"}, method=method
    )
    try:
        with urllib.request.urlopen(request, timeout=60) as reply:
            return json.load(reply)
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)


def load(server, index, mappings, documents):
    """Makes the index anew, and gives each document's status."""
    call(server, "DELETE", f"/{index}")
    call(server, "PUT", f"/{index}", {"settings": {"number_of_shards": 1}, "mappings": mappings})
    lines = "".join(f'{{"index":{{"_id":"{n}"}}}}\n{document}\n' for n, document in enumerate(documents))
    return [item["index"]["status"] for item in call(server, "POST", f"/{index}/_bulk?refresh=true", lines)["items"]]


def mapping_of(server, index):
    def without_print_format(pairs):  # Only OpenSearch has it.
        return {key: value for key, value in pairs.items() if key != "print_format"}

    return json.loads(json.dumps(call(server, "GET", f"/{index}/_mapping")), object_hook=without_print_format)


def observe_fields(server, index):
    fields = {f"f{n}": field for n, field in enumerate(FIELDS)}
    sent = [(name, value) for name, (_, values, _) in fields.items() for value in values]
    properties = {name: definition for name, (definition, _, _) in fields.items()}
    statuses = load(server, index, {"properties": properties}, [f'{{"{name}":{value}}}' for name, value in sent])
    queries = [(name, {"exists": {"field": name}}) for name in fields]
    for name, (_, _, bounds) in fields.items():
        queries += [(name, {"term": {name: bound}}) for bound in bounds]
        queries += [(name, {"range": {name: {side: bound}}}) for bound in bounds for side in ("gt", "gte", "lt", "lte")]
    requests = [{"docvalue_fields": list(fields), "size": len(sent)}]
    requests += [{"query": query, "size": 100, "_source": False} for _, query in queries]
    lines = "".join(f"{{}}\n{json.dumps(request)}\n" for request in requests)
    everything, *answers = (
        {int(hit["_id"]): hit for hit in reply["hits"]["hits"]}
        for reply in call(server, "POST", f"/{index}/_msearch", lines)["responses"]
    )
    seen = {"mapping": mapping_of(server, index)}
    for n, (name, value) in enumerate(sent):
        hit = everything.get(n, {})
        seen[f"{properties[name]} given {value}"] = [statuses[n], hit.get("fields", {}).get(name), hit.get("_ignored")]
    for (name, query), found in zip(queries, answers):
        seen[f"{properties[name]} asked {query}"] = [sent[n][1] for n in sorted(found)]
    return seen


def observe_mapping(server, index, mappings, documents):
    statuses = load(server, index, mappings, map(json.dumps, documents))
    seen = {json.dumps(document): status for document, status in zip(documents, statuses)}
    return {**seen, "mapping": mapping_of(server, index)}


def same(ours, theirs):
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-12)
    return ours == theirs


def main(tidemark, peer, prefix="mappings"):
    index = f"{prefix}-differential"
    cases = [("fields", observe_fields, ())]
    cases += [(f"mapping {n}", observe_mapping, case) for n, case in enumerate(MAPPINGS)]
    passed = failed = 0
    for name, observe, arguments in cases:
        ours, theirs = (observe(server, index, *arguments) for server in (tidemark, peer))
        for what in theirs:
            if same(ours[what], theirs[what]):
                passed += 1
            else:
                failed += 1
                print(f"{name} {what}:\n  ours   {ours[what]}\n  theirs {theirs[what]}")
    for server in (tidemark, peer):
        call(server, "DELETE", f"/{index}")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else __doc__)
