#!/usr/bin/env node
// Drives a node with the official Node client and its helpers, and copies an index out and back with elasticdump.
//
// Usage: node_client.js URL NODE_MODULES    (the folder that holds @elastic/elasticsearch and elasticdump)
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const [url, modules] = process.argv.slice(2);
const { Client } = require(path.resolve(modules, "@elastic/elasticsearch"));

const homes = Array.from({ length: 1200 }, (_, n) => ({
  number: n,
  district: ["朝阳", "海淀", "东城"][n % 3],
  price: 300 + n,
}));
const client = new Client({ node: url, compression: true, maxRetries: 0 });

async function load(index) {
  await client.indices.create({
    index,
    settings: { number_of_shards: 2 },
    mappings: { dynamic: "false", properties: { district: { type: "keyword" }, price: { type: "integer" } } },
  });
  const loaded = await client.helpers.bulk({
    datasource: homes,
    flushBytes: 20_000,
    refreshOnCompletion: true,
    onDocument: (home) => ({ index: { _index: index, _id: String(home.number) } }),
  });
  assert.deepEqual([loaded.successful, loaded.failed], [homes.length, 0]);
}

async function scroll(index) {
  const found = [];
  for await (const home of client.helpers.scrollDocuments({ index, size: 250 })) {
    found.push(home);
  }
  return found.sort((a, b) => a.number - b.number);
}

const checks = {
  async "a document is written, read, updated and deleted"(index) {
    const key = { index, id: "a/中 b+c%" };
    const first = await client.index({ ...key, document: { price: 520 } });
    const unchanged = { if_seq_no: first._seq_no, if_primary_term: first._primary_term };
    assert.equal((await client.update({ ...key, ...unchanged, doc: { price: 499 } })).result, "updated");
    await assert.rejects(client.update({ ...key, ...unchanged, doc: { price: 540 } }), { statusCode: 409 });
    await assert.rejects(client.update({ ...key, version: 1, doc: { price: 540 } }), { statusCode: 409 });
    await client.update({ ...key, version: 2, script: { source: "ctx._source.price -= 9" } });
    assert.deepEqual(await client.getSource(key), { price: 490 });
    await client.delete(key);
    assert.equal(await client.exists(key), false);
  },

  async "the helpers load, search and scroll"(index) {
    await load(index);
    const dearest = await client.helpers.search({
      index,
      query: { term: { district: "海淀" } },
      sort: { price: "desc" },
      size: 2,
    });
    assert.deepEqual(
      dearest.map((home) => home.price),
      [1498, 1495],
    );
    assert.deepEqual(await scroll(index), homes);
    const batcher = client.helpers.msearch({ operations: 1 });
    const { documents } = await batcher.search({ index }, { query: { ids: { values: ["7"] } } });
    batcher.stop();
    assert.deepEqual(documents, [homes[7]]);
  },

  async "the bulk helper drops only the bad document"(index) {
    await load(index);
    const dropped = [];
    const { successful } = await client.helpers.bulk({
      datasource: [{ price: 1 }, { price: "cheap" }, { price: 2 }],
      onDocument: () => ({ create: { _index: index } }),
      onDrop: (drop) => dropped.push([drop.status, drop.document.price]),
    });
    assert.deepEqual([successful, dropped], [2, [[400, "cheap"]]]);
  },

  async "sniffing finds the node"() {
    const sniffer = new Client({ node: url, sniffOnStart: true });
    const hosts = await new Promise((resolve, reject) =>
      sniffer.diagnostic.on("sniff", (error, result) => (error ? reject(error) : resolve(result.meta.sniff.hosts))),
    );
    assert.deepEqual(
      hosts.map((host) => host.url.port),
      [new URL(url).port],
    );
    assert.equal(await sniffer.ping(), true);
    await sniffer.close();
  },

  async "elasticdump copies an index out and back"(index) {
    await load(index);
    await client.indices.putAlias({ index, name: `${index}-alias` });
    const describe = async () => {
      const { mappings, aliases, settings } = (await client.indices.get({ index }))[index];
      return { mappings, aliases, shards: settings.index.number_of_shards };
    };
    const before = await describe();
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "elasticdump-"));
    const parts = ["settings", "mapping", "data", "alias"];
    const copy = (type, input, output) =>
      execFileSync(
        path.resolve(modules, ".bin/elasticdump"),
        [`--type=${type}`, `--input=${input}`, `--output=${output}`, "--limit=500"],
        { encoding: "utf8" },
      );
    try {
      for (const type of parts) copy(type, `${url}/${index}`, path.join(folder, type));
      await client.indices.delete({ index });
      for (const type of parts) copy(type, path.join(folder, type), `${url}/${index}`);
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
    assert.deepEqual(await describe(), before);
    assert.deepEqual(await scroll(index), homes);
  },
};

async function main() {
  let failed = 0;
  const named = Object.entries(checks);
  for (const [number, [name, check]] of named.entries()) {
    const index = `node-${number}`;
    try {
      await check(index);
    } catch (error) {
      failed++;
      console.log(`FAILED ${name}\n${error.stack}\n${error.stdout ?? ""}`);
    } finally {
      await client.indices.delete({ index, ignore_unavailable: true });
    }
  }
  await client.close();
  console.log(`${named.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

main();
