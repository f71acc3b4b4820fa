# The operations that run on every shape. Each shape's file adds its own, and both are written in the same way.
#
# An entry's section says what it holds:
#   query         a query, for a search of ten hits
#   search        the body of a search
#   agg           an aggregation, with an optional `query` beside it, for a search of no hits
#   repeat        the body of a search that keeps its parameters for the whole run, so that a cache may answer it
#   read          one step; or `steps`, with untimed steps `before` and `after` them
#   write, job    the same, on an index of their own
#
# A step has a `request`, and either a `body` or `lines`, which repeat `times` times (by default, as in one bulk request).
# `capture` names JSON pointers into the answer, whose values later steps use as <name>. `opensearch` replaces the step there.
#
# An entry may also have `tolerance` (the share by which estimates may differ), `ignore` (members of the answer that are not
# compared) and `extension` (only Tidemark has the API).
#
# $x is a random parameter that is the same throughout one run of the operation, and $x2 is another draw of it. TemplateValues
# defines those of all shapes, and each Shape its own. $name is new in every run, and $line counts the repeats of `lines`.

properties:
  serial: {type: long}
  views: {type: long}

search:
  fetch-100: {size: 100, query: {range: {serial: {gte: $from}}}, sort: [serial]}

read:
  get: {request: GET /$index/_doc/$id}
  mget-100: {request: POST /$index/_mget, body: {ids: $ids}}

write:
  index: {request: PUT /$index/_doc/$name, body: $new_document}
  update: {request: POST /$index/_update/$id, body: {doc: {views: $number}}}
  bulk-new:
    request: POST /$index/_bulk?refresh=true
    lines: [{index: {_id: $name-$line}}, $new_document]
  bulk-overwrite:
    request: POST /$index/_bulk?refresh=true
    lines: [{index: {_id: $id}}, $document]

job:
  update-by-query:
    request: POST /$index/_update_by_query?refresh=true
    body: {query: {range: {serial: {gte: $from, lt: $to}}}, script: {source: ctx._source.views += 1}}
  reindex:
    before: [{request: PUT /$target, body: $definition}]
    steps:
      - request: POST /_reindex?refresh=true
        body: {source: {index: $index, query: {range: {serial: {gte: $from, lt: $to}}}}, dest: {index: $target}}
    after: [{request: DELETE /$target}]
