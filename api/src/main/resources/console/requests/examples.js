// Requests to start from. In this order they tell a story, on an index of their own.

export const EXAMPLES = [
  {
    title: "Write a document",
    text: `PUT /notes/_doc/1?refresh=true
{
  "title": "High tide at noon",
  "tags": ["sea", "plans"],
  "views": 0
}`,
  },
  { title: "Read it", text: "GET /notes/_doc/1" },
  {
    title: "Script an update",
    text: `POST /notes/_update/1?_source=true
{
  "script": {"source": "ctx._source.views += params.more", "params": {"more": 1}}
}`,
  },
  {
    title: "Lose a race (409)",
    text: `POST /notes/_update/1?if_seq_no=0&if_primary_term=1
{
  "doc": {"title": "Written by someone who read the first version"}
}`,
  },
  {
    title: "Write in bulk",
    text: `POST /notes/_bulk?refresh=true
{"index": {"_id": "2"}}
{"title": "Low tide at six", "tags": ["sea"], "views": 12}
{"index": {"_id": "3"}}
{"title": "Buy rope", "tags": ["plans"], "views": 3}`,
  },
  {
    title: "Search",
    text: `GET /notes/_search
{
  "query": {"match": {"title": "tide"}},
  "highlight": {"fields": {"title": {}}}
}`,
  },
  {
    title: "Aggregate",
    text: `GET /notes/_search
{
  "size": 0,
  "aggs": {
    "tags": {
      "terms": {"field": "tags.keyword"},
      "aggs": {"views": {"sum": {"field": "views"}}}
    }
  }
}`,
  },
  {
    title: "Run a transaction",
    text: `POST /_transaction
{
  "operations": [
    {"check": {"_index": "notes", "_id": "1", "exists": true}},
    {"update": {"_index": "notes", "_id": "2", "script": "ctx._source.views -= 1"}},
    {"update": {"_index": "notes", "_id": "3", "script": "ctx._source.views += 1"}}
  ]
}`,
  },
  {
    title: "Analyze Chinese",
    text: `GET /_analyze
{"analyzer": "chinese", "text": "南北通透"}`,
  },
  { title: "List indices", text: "GET /_cat/indices?v" },
  { title: "Check health", text: "GET /_cluster/health" },
];
