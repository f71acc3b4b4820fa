#!/usr/bin/env python3
"""Runs the same update scripts on Tidemark and on a peer, and compares the documents they leave.

Usage: scripts_differential.py TIDEMARK_URL PEER_URL [--seed N] [--programs N]

The scripts are a fixed corpus and seeded random programs. Two answers agree when both are refusals, or when both
documents are equal, a whole number being different from a fraction.
"""

import argparse
import http.client
import json
import pathlib
import random
import sys
import urllib.parse

INDEX = "/script-differential"
CORPUS = pathlib.Path(__file__).with_name("scripts_corpus.txt")
DOCUMENT = {
    "n": 7,
    "big": 5000000000,
    "price": 2.5,
    "title": "Sea View 海景",
    "sold": False,
    "none": None,
    "tags": ["a", "b", "c", "b"],
    "sizes": [3, 1, 2],
    "owner": {"name": "li", "age": 40},
    "visits": [{"id": 1, "by": "x"}, {"id": 2, "by": "y"}],
}
PARAMS = {"k": 3, "rate": 1.5, "tag": "b", "more": ["c", "d"], "fields": {"n": 1, "floor": 2}}

# A peer compiles at most 75 scripts in five minutes, so random programs share a script and a parameter picks one.
PROGRAMS_PER_SCRIPT = 30


class Server:
    def __init__(self, url):
        self.connection = http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc, timeout=60)

    def call(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        self.connection.request(method, path, data, {"Content-Type": "application/json"})
        response = self.connection.getresponse()
        return response.status, json.load(response)

    def run(self, number, source, choice):
        """What the script makes of a fresh document, as (comparable outcome, cause of a refusal)."""
        self.call("PUT", f"{INDEX}/_doc/{number}", DOCUMENT)
        script = {"source": source, "params": {**PARAMS, "choice": choice}}
        status, answer = self.call("POST", f"{INDEX}/_update/{number}?_source=true", {"script": script})
        if "Too many dynamic script compilations" in str(answer):
            sys.exit("the peer has reached its limit on compiling scripts; try again in five minutes")
        if status != 200:
            return f"status {status}", root_cause(answer["error"])
        document = answer["get"]["_source"] if answer["result"] == "updated" else {}
        return json.dumps([answer["result"], changes(document)], sort_keys=True, ensure_ascii=False), None


def root_cause(error):
    return root_cause(error["caused_by"]) if "caused_by" in error else f"{error['type']}: {error['reason']}"[:300]


def changes(document):
    def spelled(fields, name):
        return json.dumps(fields.get(name, "(absent)"), sort_keys=True)

    return {
        name: document.get(name, "(absent)")
        for name in {*document, *DOCUMENT}
        if spelled(document, name) != spelled(DOCUMENT, name)
    }


class Programs:
    """Writes programs that are well typed, so that most of them run to their end."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *templates, depth):
        """Fills one template, in which {whole}, {real}, {test} and {text} stand for expressions."""
        programs = self

        class Parts(dict):
            def __missing__(self, kind):
                return getattr(programs, kind)(depth - 1)

        return self.random.choice(templates).format_map(Parts())

    def operator(self, operators):
        return self.random.choice(operators.split())

    def whole(self, depth):
        if depth <= 0:
            return self.operator("i j d 1 2 31 (-5) 2147483647 9L ctx._source.n ctx._source.big params.k l[0] l[-1]")
        return self.pick(
            "({whole} %s {whole})" % self.operator("+ - * & | ^"),
            # Painless miscompiles some shifts by a def, so the distance is always an int.
            "({whole} %s (int) ({whole}))" % self.operator("<< >> >>>"),
            "{whole} %s {whole}" % self.operator("+ - *"),
            "({whole} %s ({whole} | 1))" % self.operator("/ %"),
            "((%s) ({real}))" % self.operator("int long short byte"),
            "(%s({whole}))" % self.operator("- ~"),
            "({test} ? i : 4)",
            "({text}).length()",
            "s.indexOf({text})",
            "l.size()",
            "Math.round({real})",
            depth=depth,
        )

    def real(self, depth):
        if depth <= 0:
            return self.operator("x f e 0.1 2.5f 1e3 ctx._source.price params.rate i d")
        return self.pick(
            "({real} %s {real})" % self.operator("+ - *"),
            "({real} %s {whole})" % self.operator("+ - *"),
            "({real} %s 0.75)" % self.operator("/ %"),
            "Math.%s({real})" % self.operator("abs floor ceil rint"),
            "Math.%s({real}, {whole})" % self.operator("min max"),
            "({test} ? i : x)",
            "((float) ({whole}))",
            depth=depth,
        )

    def test(self, depth):
        if depth <= 0:
            return self.operator("b !b ctx._source.sold l.isEmpty() m.containsKey('p')")
        return self.pick(
            "({whole} %s {whole})" % self.operator("< <= > >= == !="),
            "({real} %s {real})" % self.operator("< <= > >= == !="),
            "({test} %s {test})" % self.operator("&& || ^ =="),
            "({text} == {text})",
            "s.contains({text})",
            "l.contains({whole})",
            "(d instanceof Integer)",
            depth=depth,
        )

    def text(self, depth):
        if depth <= 0:
            return self.operator("s 'a' '' \"e\" ctx._source.title params.tag ctx._source.tags[1]")
        return self.pick(
            "('' + {text} + ({whole}))",
            "(({real}) + '-' + {test})",
            "({text}).toUpperCase()",
            "({text}).trim()",
            "({text}).replace('e', {text})",
            "('' + l)",
            "(ctx._source.none ?: {text})",
            depth=depth,
        )

    def statement(self, depth):
        simple = (
            "%s %s= {whole};" % (self.operator("i j d"), self.operator("+ - * & | ^")),
            "%s %s= (int) ({whole});" % (self.operator("i j d"), self.operator("<< >>")),
            "%s %s= {real};" % (self.operator("i j x f e d ctx._source.n ctx._source.price"), self.operator("+ - *")),
            "%s%s;" % (self.operator("i j d x ctx._source.n l[0]"), self.operator("++ --")),
            "d = {whole};",
            "j = {whole};",
            "x = {real};",
            "e = {real};",
            "b = {test};",
            "s = {text};",
            "s += {whole};",
            "l.add({whole});",
            "m[{text}] = {real};",
            "m.p = {test};",
            "ctx._source.tags.add({text});",
        )
        if depth <= 0 or self.random.random() < 0.7:
            return self.pick(*simple, depth=3)
        return self.pick(
            "if ({test}) {{ {statement} }} else {{ {statement} {statement} }}",
            f"for (int k{depth} = 0; k{depth} < 3; k{depth}++) {{{{ if ({{test}}) continue; {{statement}} }}}}",
            f"for (v{depth} in ctx._source.sizes) {{{{ {{statement}} if ({{test}}) break; i += v{depth}; }}}}",
            depth=depth,
        )

    def program(self):
        body = " ".join(self.statement(2) for _ in range(self.random.randint(4, 10)))
        return (
            "int i = 3; long j = 40; double x = 0.5; float f = 1.25f; def d = 6; def e = 1.5; boolean b = true; "
            f"String s = 'see'; List l = [1, 2]; Map m = [:]; {body} "
            "ctx._source.out = [i, j, '' + x, '' + f, d, '' + e, b, s, l, m]"
        )


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("tidemark_url")
    options.add_argument("peer_url")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--programs", type=int, default=240)
    arguments = options.parse_args()

    corpus = [line for line in CORPUS.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    cases = [(line, line, 0) for line in corpus]
    programs = Programs(arguments.seed)
    for _ in range(0, arguments.programs, PROGRAMS_PER_SCRIPT):
        batch = list(enumerate(programs.program() for _ in range(PROGRAMS_PER_SCRIPT)))
        source = "\n".join(f"if (params.choice == {choice}) {{ {program} }}" for choice, program in batch)
        cases += [(program, source, choice) for choice, program in batch]
    servers = [Server(arguments.tidemark_url), Server(arguments.peer_url)]
    for server in servers:
        server.call("DELETE", INDEX)
        server.call("PUT", INDEX, {"mappings": {"dynamic": False}})

    failed = refused = 0
    for number, (program, source, choice) in enumerate(cases):
        ours, theirs = (server.run(number, source, choice) for server in servers)
        if ours[0] != theirs[0]:
            failed += 1
            print(f"FAIL {program}\n  tidemark: {ours[0]} {ours[1] or ''}\n  peer:     {theirs[0]} {theirs[1] or ''}")
        elif ours[1]:
            refused += 1
    for server in servers:
        server.call("DELETE", INDEX)
    print(f"{refused} scripts were refused by both")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
