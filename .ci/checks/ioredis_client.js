#!/usr/bin/env node
// Drives a node with ioredis. It flushes the node's keys.
// Usage: ioredis_client.js REDIS_PORT NODE_MODULES
const assert = require("node:assert/strict");
const path = require("node:path");

const [port, modules] = process.argv.slice(2);
const Redis = require(path.resolve(modules, "ioredis"));
const connect = () => new Redis(Number(port), "127.0.0.1", { retryStrategy: null });

const checks = {
  async "every kind of key"(redis) {
    const bytes = Buffer.from([0, 13, 10, 255]);
    await redis.set("s", bytes, "EX", 100);
    await redis.hset("h", { district: "朝阳" });
    await redis.zadd("z", 1.5, "a");
    await redis.rpush("l", 1, 2);
    assert.deepEqual(await redis.getBuffer("s"), bytes);
    assert.deepEqual(await redis.hgetall("h"), { district: "朝阳" });
    assert.deepEqual(await redis.zrange("z", 0, -1, "WITHSCORES"), ["a", "1.5"]);
    assert.deepEqual((await redis.scanStream({ count: 1 }).toArray()).flat().sort(), ["h", "l", "s", "z"]);
  },

  async "a pipeline is answered in order"(redis) {
    const replies = await redis.pipeline(Array(2000).fill(["incr", "n"])).exec();
    assert.deepEqual(
      replies,
      Array.from({ length: 2000 }, (_, at) => [null, at + 1]),
    );
  },

  async "a failing command leaves the rest of its transaction, and a malformed one does not"(redis) {
    const [, [error], counted] = await redis.multi().set("n", 1).lpush("n", "x").incr("n").exec();
    assert.match(error.message, /^WRONGTYPE/);
    assert.deepEqual(counted, [null, 2]);
    await assert.rejects(redis.multi().incr("n").call("GET").exec(), /EXECABORT/);
    assert.equal(await redis.get("n"), "2");
  },

  async "another client's write trips a watch"(redis) {
    const other = connect();
    await redis.watch("n");
    await other.set("n", 7).finally(() => other.disconnect());
    assert.equal(await redis.multi().incr("n").exec(), null);
    assert.deepEqual(await redis.multi().incr("n").exec(), [[null, 8]]);
  },
};

async function main() {
  const redis = connect();
  let failed = 0;
  for (const [name, check] of Object.entries(checks)) {
    try {
      await redis.flushall();
      await check(redis);
    } catch (error) {
      failed++;
      console.log(`FAILED ${name}\n${error.stack}`);
    }
  }
  redis.disconnect();
  console.log(`${Object.keys(checks).length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

main();
