package tidemark.api.rest.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Wildcards;
import tidemark.core.mapping.Mapping;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.SearchField;

/**
 * The capabilities of one field or object of one index, for {@code _field_caps}.
 *
 * @param meta the field's {@code meta} in the mapping
 */
record FieldCapability(
        String index,
        String name,
        String type,
        boolean searchable,
        boolean aggregatable,
        Set<Role> roles,
        JsonNode meta) {

    /** The kinds of field that the {@code filters} parameter can select. */
    enum Role {
        METADATA,
        PARENT,
        NESTED,
        MULTIFIELD
    }

    /** Returns the fields that match a pattern, and the objects that contain them. */
    static Stream<FieldCapability> of(IndexSchema schema, List<String> patterns) {
        Set<String> names = new HashSet<>();
        Stream.concat(schema.metadataFields().keySet().stream(), schema.fieldsMatching("*").keySet().stream())
                .filter(name -> Wildcards.matchesAny(patterns, name))
                .forEach(name -> {
                    names.add(name);
                    for (String outer = parent(name); !outer.isEmpty(); outer = parent(outer)) {
                        if (schema.field(outer).isEmpty()) {
                            names.add(outer);
                        }
                    }
                });
        return names.stream().map(name -> of(schema, name));
    }

    static FieldCapability unmapped(String index, String name) {
        return new FieldCapability(index, name, "unmapped", false, false, Set.of(), MissingNode.getInstance());
    }

    /** Parses {@code filters}. A role after a plus keeps only such fields, and a role after a minus drops them. */
    static Predicate<FieldCapability> passing(List<String> filters) {
        Predicate<FieldCapability> all = field -> true;
        for (String filter : filters) {
            String word = CharMatcher.anyOf("+-").trimLeadingFrom(filter);
            Role role = JsonCursor.of(Json.tree(word), "filters", ErrorType.ILLEGAL_ARGUMENT)
                    .oneOf(Role.class);
            all = all.and(field -> field.roles.contains(role) != filter.startsWith("-"));
        }
        return all;
    }

    private static FieldCapability of(IndexSchema schema, String name) {
        Mapping mapping = schema.mapping();
        Optional<SearchField> field = schema.field(name);
        Map<Role, Boolean> roles = Map.of(
                Role.METADATA, schema.metadataFields().containsKey(name),
                Role.PARENT, field.isEmpty(),
                Role.NESTED,
                        mapping.nestedPaths().contains(name)
                                || mapping.nestedParent(name).isPresent(),
                Role.MULTIFIELD, mapping.field(parent(name)).isPresent());
        return new FieldCapability(
                schema.metadata().name(),
                name,
                field.map(SearchField::typeName).orElse(mapping.nestedPaths().contains(name) ? "nested" : "object"),
                field.filter(SearchField::searchable).isPresent(),
                field.filter(SearchField::aggregatable).isPresent(),
                Sets.immutableEnumSet(Maps.filterValues(roles, has -> has).keySet()),
                mapping.field(name).map(mapped -> mapped.toJson().path("meta")).orElse(MissingNode.getInstance()));
    }

    private static String parent(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }
}
