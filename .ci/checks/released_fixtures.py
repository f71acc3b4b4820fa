"""Makes the fixtures of ReleasedDataTest again, with the released build: released_fixtures.py [BUILT_CHECKOUT]

Each fixture is a data folder or a backup, and the answers that the released build gave about its contents. The node's
clock is set back to 2020, so what has expired in a fixture has done so on whatever day the test runs.

It needs Linux, git, GNU tar, kcat, libfaketime and redis-py. Without an argument it builds the released commit.
"""

import contextlib
import glob
import gzip
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
import urllib.request
from datetime import UTC, datetime
from pathlib import Path

import redis

RELEASE = "10a7cc8"
PROJECT = Path(__file__).resolve().parents[2]
FIXTURES = PROJECT / "server/src/test/resources/released"
CENTURY = "36500d"
YEAR_2200 = 7258118400000
CLOCK_SHIFT = int(datetime(2020, 1, 1, tzinfo=UTC).timestamp() - time.time())
INDICES = ["homes", "readings", "floors", "ledger", "logs-1"]

PRODUCER = """
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.StringSerializer;

class Produce {
    public static void main(String[] args) throws Exception {
        var text = new StringSerializer();
        try (var producer = new KafkaProducer<>(java.util.Map.of("bootstrap.servers", args[0]), text, text)) {
            for (int i = 3; i < args.length; i++) {
                producer.send(new ProducerRecord<>(args[1], 0, Long.valueOf(args[2]), "key", args[i])).get();
            }
        }
    }
}
"""

HOME_FIELDS = {
    "title": {"type": "text", "analyzer": "chinese", "fields": {"raw": {"type": "keyword"}}},
    "notes": {"type": "text", "analyzer": "english"},
    "street": {"type": "search_as_you_type"},
    "estate": {"type": "keyword", "fields": {"suggest": {"type": "completion"}}},
    "deed": {"type": "long"},
    "rooms": {"type": "integer"},
    "floor": {"type": "short"},
    "baths": {"type": "byte"},
    "area": {"type": "double"},
    "fee": {"type": "float"},
    "rating": {"type": "half_float"},
    "price": {"type": "scaled_float", "scaling_factor": 100},
    "listed": {"type": "date"},
    "seen": {"type": "date_nanos"},
    "sold": {"type": "boolean"},
    "agent_ip": {"type": "ip"},
    "place": {"type": "geo_point"},
    "plan": {"type": "binary"},
    "owner": {"properties": {"name": {"type": "keyword"}}},
    "offers": {"type": "nested", "properties": {"by": {"type": "keyword"}, "sum": {"type": "integer"}}},
    "cost": {"type": "alias", "path": "price"},
}

HOME_QUERIES = [
    {"match": {"title": "地铁"}},
    {"match_phrase": {"notes": "sunny garden"}},
    {
        "multi_match": {
            "query": "harbour ro",
            "type": "bool_prefix",
            "operator": "and",
            "fields": ["street", "street._2gram"],
        }
    },
    {"term": {"estate": "Estate 1"}},
    {"term": {"deed": 2**60 + 5}},
    {"term": {"sold": True}},
    {"term": {"agent_ip": "10.0.1.0/24"}},
    {"term": {"owner.name": "owner 2"}},
    *({"range": {field: {"gte": 2, "lt": 4}}} for field in ["rooms", "floor", "baths", "area", "fee", "rating"]),
    {"range": {"cost": {"gt": 505.5}}},
    {"range": {"listed": {"lt": "2019-03-05"}}},
    {"range": {"seen": {"gt": "2019-03-01T00:00:00.000000007Z"}}},
    {"geo_distance": {"distance": "5km", "place": [116.4, 39.9]}},
    {
        "nested": {
            "path": "offers",
            "query": {"bool": {"filter": [{"term": {"offers.by": "ann"}}, {"range": {"offers.sum": {"gt": 6}}}]}},
        }
    },
]


class Node:
    """The released build on one data folder, with a host name and a clock of its own."""

    def __init__(self, launcher, work, history):
        self.launcher, self.work, self.history = launcher, work, history
        self.data = work / "data"
        self.clock = work / "clock"

    @contextlib.contextmanager
    def running(self):
        self.clock.write_text(f"{CLOCK_SHIFT:+d}")
        variables = {
            "LD_PRELOAD": glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")[0],
            "FAKETIME_TIMESTAMP_FILE": str(self.clock),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
            "NO_FAKE_STAT": "1",
            "TZ": "UTC",
            "TIDEMARK_JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        }
        anonymous = ["unshare", "--map-root-user", "--uts", "sh", "-c", 'hostname localhost && exec env "$@"', "sh"]
        flags = f"--data data --partitions 3 --history {self.history} --http-port 0 --redis-port 0 --kafka-port 0"
        command = [*anonymous, *map("=".join, variables.items()), self.launcher, "start", *flags.split()]
        with subprocess.Popen(command, cwd=self.work, stdout=subprocess.PIPE, text=True) as self.process:
            try:
                ports = {}
                while len(ports) < 3:
                    ports.update(re.findall(r"(REST|Redis|Kafka) .*?127.0.0.1:(\d+)", next(self.process.stdout)))
                self.url, self.kafka = f"http://127.0.0.1:{ports['REST']}", f"127.0.0.1:{ports['Kafka']}"
                self.redis_port = int(ports["Redis"])
                self.rest("GET", "/_cluster/health?wait_for_status=green&timeout=2m")
                yield
            finally:
                self.process.terminate()

    def freeze_clock(self):
        """Kafka Streams commits by the clock, so all later commands stay in the log for a replay."""
        self.clock.write_text(f"{datetime.fromtimestamp(time.time() + CLOCK_SHIFT + 2, UTC):%Y-%m-%d %H:%M:%S}")
        time.sleep(5)

    def rest(self, method, path, body=None, **headers):
        text = body if isinstance(body, str | None) else json.dumps(body)
        headers["Content-Type"] = "application/json"
        request = urllib.request.Request(self.url + path, text and text.encode(), headers, method=method)
        with urllib.request.urlopen(request, timeout=120) as response:
            answer = response.read().decode()
        assert '"errors":true' not in answer, answer
        return answer

    def bulk(self, index, documents):
        lines = [line for name, source in documents.items() for line in [{"index": {"_id": name}}, source]]
        self.rest("POST", f"/{index}/_bulk", "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))

    def redis(self, *commands):
        """Gives the replies as the protocol has them, without the client's conversions."""
        connection = redis.Connection(port=self.redis_port, protocol=2, decode_responses=True, socket_timeout=120)
        connection.send_packed_command(connection.pack_commands(command.split() for command in commands))
        replies = [connection.read_response() for _ in commands]
        connection.disconnect()
        return replies

    def produce(self, topic, values):
        """Kafka refuses a record that is dated far ahead of its clock, and kcat cannot set the date."""
        classpath = (self.launcher.parents[1] / "server/target/classpath").read_text().strip()
        source = self.work / "Produce.java"
        source.write_text(PRODUCER)
        java = [os.readlink(f"/proc/{self.process.pid}/exe"), "-XX:TieredStopAtLevel=1", "-cp", classpath, source]
        now = int(1000 * (time.time() + CLOCK_SHIFT))
        subprocess.run(
            [*java, self.kafka, topic, str(now), *map(json.dumps, values)], check=True, stdout=subprocess.DEVNULL
        )

    def consume(self, topic, *until):
        kcat = ["kcat", "-C", "-q", "-b", self.kafka, "-t", topic, "-X", "isolation.level=read_committed", *until]
        return subprocess.check_output(kcat, text=True, timeout=120).splitlines()


def home(n):
    return {
        "title": ["朝南两居近地铁", "海景三居", "地铁口一居"][n % 3],
        "notes": ["Sunny gardens behind", "A garden, sunny at noon"][n % 2],
        "street": ["Harbour Road", "Hill Road", "Harbour View"][n % 3],
        "estate": f"Estate {n % 4}",
        "deed": 2**60 + n,
        **{field: n % 5 for field in ["rooms", "floor", "baths"]},
        **{field: n % 6 + 0.5 for field in ["area", "fee", "rating"]},
        "price": 500.25 + n,
        "listed": f"2019-03-{n + 1:02}",
        "seen": f"2019-03-01T00:00:00.{n:09}Z",
        "sold": n % 4 == 0,
        "agent_ip": f"10.0.{n % 2}.{n}",
        "place": {"lat": 39.9 + n / 100, "lon": 116.4},
        "plan": "AAEC",
        "owner": {"name": f"owner {n % 3}"},
        "offers": [{"by": "ann", "sum": n}, {"by": "bo", "sum": 20 - n}],
    }


def keys_of_every_type(prefix):
    """The long string and the large sorted set are stored in other forms than small ones."""
    return {
        f"{prefix}:string": ("SET {} 朝南", "GET {}"),
        f"{prefix}:long": ("SET {} " + "x" * 600, "GET {}"),
        f"{prefix}:hash": ("HSET {} a 1 b 2", "HGETALL {}"),
        f"{prefix}:list": ("RPUSH {} a b c", "LRANGE {} 0 -1"),
        f"{prefix}:set": ("SADD {} a b c", "SMEMBERS {}"),
        f"{prefix}:zset": ("ZADD {} " + " ".join(f"{n / 2} m{n}" for n in range(150)), "ZRANGE {} 70 73 WITHSCORES"),
    }


def write_keys(node, phase):
    for kind, database, expiry in [
        ("lasting", 0, "PERSIST {}"),
        ("expiring", 1, f"PEXPIREAT {{}} {YEAR_2200}"),
        ("expired", 2, "EXPIRE {} 3600"),
    ]:
        for key, (write, _) in keys_of_every_type(f"{phase}:{kind}").items():
            node.redis(f"SELECT {database}", write.format(key), expiry.format(key))


def write_before_the_stop(node):
    template = {"settings": {"number_of_shards": 2}, "aliases": {"logs": {}}}
    node.rest(
        "PUT", "/_component_template/levels", {"template": {"mappings": {"properties": {"level": {"type": "keyword"}}}}}
    )
    node.rest(
        "PUT", "/_index_template/logs", {"index_patterns": ["logs-*"], "composed_of": ["levels"], "template": template}
    )
    node.rest("PUT", "/_template/legacy", {"index_patterns": ["legacy-*"], "settings": {"number_of_shards": 2}})
    node.rest(
        "PUT",
        "/homes",
        {
            "settings": {"number_of_shards": 4, "gc_deletes": CENTURY},
            "mappings": {"properties": HOME_FIELDS},
            "aliases": {"unsold": {"filter": {"term": {"sold": False}}}},
        },
    )
    node.rest("PUT", "/ledger", {"settings": {"index.changes.publish": True}})
    node.bulk("homes", {str(n): home(n) for n in range(12)})
    node.rest("PUT", "/homes/_doc/routed?routing=north", '{ "price": 1.50,\n "notes": "\\u00e9" }')
    node.rest("PUT", "/homes/_doc/external?version=70&version_type=external", {"rooms": 9})
    node.rest("POST", "/homes/_update/1", {"doc": {"sold": True}})
    node.rest("DELETE", "/homes/_doc/2")
    node.bulk("readings", {"1": {"early": 300, "late": 7}, "2": {"early": 301, "late": 8}})
    node.bulk("readings", {"3": {"early": 300.5}, "gone": {"early": 1}})
    node.rest("DELETE", "/readings/_doc/gone")
    node.bulk("floors", {str(n): {"floor": str(n)} for n in [2, 9, 12, 30]})
    node.rest("POST", "/floors/_remap", {"mappings": {"properties": {"floor": {"type": "integer"}}}})
    node.bulk("logs-1", {"1": {"level": "WARN"}, "2": {"level": "INFO"}})
    for index in ["dropped", "dropped-later"]:
        node.bulk(index, {"1": {"secret": index}})
    node.rest("DELETE", "/dropped")
    node.rest("PUT", "/ledger/_doc/visits", {"n": 0}, **{"Idempotency-Key": "first-visit"})
    transact(node, "3", "sale-1")
    write_keys(node, "early")
    node.redis("SET deleted 1", "DEL deleted", "SET counter 41", "SELECT 3", "SET flushed 1", "FLUSHDB")
    visit = {"update": {"_index": "ledger", "_id": "visits", "script": "ctx._source.n++"}}
    node.produce("tidemark.writes", [{"request_id": f"old-{n}", **visit} for n in range(3)])
    node.consume("tidemark.results", "-c", "3")


def write_before_the_kill(node):
    """Every source here has the word "replayed", by which `assert_uncommitted` knows it."""
    node.bulk("homes", {str(n): home(n) | {"notes": "replayed"} for n in range(10, 16)})
    node.rest("POST", "/homes/_update/4", {"script": "ctx._source.rooms += 10; ctx._source.notes = 'replayed'"})
    node.rest("DELETE", "/homes/_doc/6")
    node.bulk("readings", {"4": {"late": 7.5, "note": "replayed"}})
    node.bulk("floors", {"40": {"floor": "40", "note": "replayed"}})
    node.rest("DELETE", "/dropped-later")
    node.rest("POST", "/_aliases", {"actions": [{"add": {"index": "floors", "alias": "storeys"}}]})
    transact(node, "7", "replayed")
    write_keys(node, "late")
    node.redis("LPOP early:lasting:list", "HDEL early:lasting:hash a", "ZREM early:lasting:zset m71")
    node.redis("MULTI", 'JSON.SET _doc:ledger:exec $ {"sale":"replayed"}', "INCR counter", "EXEC")


def transact(node, sold, sale):
    operations = [
        {"update": {"_index": "homes", "_id": sold, "doc": {"sold": True}}},
        {"create": {"_index": "ledger", "_id": sale, "document": {"sale": sale}}},
        {"index": {"_index": "logs-1", "_id": sale, "document": {"level": "SOLD"}}},
    ]
    node.rest("POST", "/_transaction", {"operations": operations})


def ask(node, method, path, body=None):
    return {"method": method, "path": path, "body": body, "answer": node.rest(method, path, body)}


def real_time_answers(node):
    """Only the parts that tell of the data are asked for, so later builds may add to their replies."""
    ids = [*map(str, range(16)), "30", "40", "external", "gone", "visits", "sale-1", "replayed", "exec"]
    found = "filter_path=docs._id,docs._version,docs._seq_no,docs._primary_term,docs._source"
    reads = [ask(node, "POST", f"/{index}/_mget?{found}", {"ids": ids}) for index in INDICES]
    reads += [
        ask(node, "GET", path)
        for path in [
            "/homes/_doc/routed?routing=north",
            "/_alias",
            "/_mapping",
            "/_settings?filter_path=**.uuid,**.number_of_shards,**.gc_deletes,**.publish",
            "/_index_template",
            "/_component_template",
            "/_template",
        ]
    ]
    commands = ["GET counter", "EXISTS deleted", "SELECT 3", "DBSIZE"]
    for database, kind in enumerate(["lasting", "expiring"]):
        commands += [f"SELECT {database}", "DBSIZE"]
        for phase in ["early", "late"]:
            for key, (_, read) in keys_of_every_type(f"{phase}:{kind}").items():
                commands += [read.format(key), f"PEXPIRETIME {key}"]
    return {"reads": reads, "redis": [{"command": c, "reply": r} for c, r in zip(commands, node.redis(*commands))]}


def answers(node):
    node.rest("POST", "/_refresh")

    def search(index, body):
        found = (
            "hits.total,hits.hits._id,hits.hits._version,hits.hits._seq_no,hits.hits._primary_term,hits.hits._source"
        )
        asked = ask(
            node, "POST", f"/{index}/_search?size=100&filter_path={found},aggregations,suggest.*.options.text", body
        )
        assert '"total":{"value":0' not in asked["answer"], asked
        return asked

    def matches(index, query):
        return search(index, {"query": query, "sort": "_id", "_source": False})

    suggester = {"prefix": "est", "completion": {"field": "estate.suggest", "skip_duplicates": True}}
    by_estate = {"terms": {"field": "estate"}, "aggs": {"rooms": {"sum": {"field": "rooms"}}}}
    searches = [
        *(search(index, {"sort": "_id", "version": True, "seq_no_primary_term": True}) for index in INDICES),
        *(matches("homes", query) for query in HOME_QUERIES),
        *(matches(alias, {"match_all": {}}) for alias in ["unsold", "logs"]),
        matches("readings", {"range": {"early": {"gt": 300.2}}}),
        matches("readings", {"term": {"early": 300}}),
        matches("floors", {"range": {"floor": {"gt": 9}}}),
        *(search("readings", {"sort": [field, "_id"]}) for field in ["early", "late"]),
        search("homes", {"sort": ["price", "_id"], "_source": False, "aggs": {"estates": by_estate}}),
        search(
            "homes", {"query": {"match_all": {}}, "sort": "_id", "_source": False, "suggest": {"estates": suggester}}
        ),
    ]
    return real_time_answers(node) | {
        "searches": searches,
        "feeds": {index: node.rest("GET", f"/{index}/_changes") for index in INDICES},
        "published": node.consume("tidemark.changes", "-e"),
    }


def assert_uncommitted(node):
    """A control batch ends each Kafka transaction, so whatever precedes the last one may have been committed."""
    for segment in node.data.glob("kafka/tidemark-documents-changelog-*/*.log"):
        log, start, committed = segment.read_bytes(), 0, 0
        while start < len(log):
            length, attributes = struct.unpack_from(">8xi9xh", log, start)
            start += 12 + length
            committed = start if attributes & 0x20 else committed
        assert b"replayed" not in log[:committed], f"{segment} has committed what was meant for a replay"


def save(name, content):
    for folder in [tempfile.gettempdir(), PROJECT]:
        assert os.fsencode(f"{folder}/") not in content, f"{name} names {folder}"
    (FIXTURES / name).write_bytes(gzip.compress(content, mtime=0))


def save_folder(node, name):
    """RocksDB's own log is left out with the others. Kafka's index files are sparse after a kill."""
    for file in node.data.rglob("*"):
        modified = file.stat().st_mtime
        if modified > time.time() + CLOCK_SHIFT / 2:  # The kernel dated it by the real clock.
            os.utime(file, (modified + CLOCK_SHIFT, modified + CLOCK_SHIFT))
    flags = "--create --sparse --hole-detection=raw --sort=name --owner=0 --group=0 --numeric-owner --exclude=LOG --exclude=LOG.old.*"
    tar = ["tar", *flags.split(), "kafka", "rocksdb", "lucene"]
    save(f"{name}.tar.gz", subprocess.run(tar, cwd=node.data, check=True, stdout=subprocess.PIPE).stdout)


def save_answers(name, recorded):
    save(f"{name}.json.gz", json.dumps(recorded, ensure_ascii=False, indent=1).encode())


def kill_and_save(node, name):
    with node.running():
        node.rest("PUT", "/logs-1/_doc/3?refresh=true", {"level": "INFO"})
        node.freeze_clock()
        write_before_the_kill(node)
        acknowledged = real_time_answers(node)
        node.process.kill()
    assert_uncommitted(node)
    save_folder(node, name)
    # Reading the feed would have forced a commit, so it is read from the released build's own recovery.
    with node.running():
        recorded = answers(node)
        assert recorded == recorded | acknowledged
        save_answers(name, recorded)
        subprocess.run([node.launcher, "backup", node.work / "backup", "--url", node.url], check=True)


def main(launcher, work):
    (work / "century").mkdir()
    node = Node(launcher, work / "century", CENTURY)
    with node.running():
        write_before_the_stop(node)
        save_answers("stopped", answers(node))
    save_folder(node, "stopped")
    kill_and_save(node, "killed")
    (FIXTURES / "killed.backup").write_bytes((node.work / "backup").read_bytes())

    (work / "week").mkdir()
    node = Node(launcher, work / "week", "7d")
    with node.running():
        write_before_the_stop(node)
    kill_and_save(node, "past-history")


def build(folder):
    source = subprocess.run(["git", "archive", RELEASE], cwd=PROJECT, check=True, stdout=subprocess.PIPE).stdout
    folder.mkdir()
    subprocess.run(["tar", "--extract"], cwd=folder, input=source, check=True)
    subprocess.run([folder / "bin/tidemark", "start", "--help"], check=True, stdout=subprocess.DEVNULL)
    return folder


with tempfile.TemporaryDirectory() as scratch:
    checkout = Path(sys.argv[1]).resolve() if sys.argv[1:] else build(Path(scratch) / "checkout")
    main(checkout / "bin/tidemark", Path(scratch))
