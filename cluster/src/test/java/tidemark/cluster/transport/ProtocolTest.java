package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tidemark.cluster.action.OwnerActions;
import tidemark.cluster.action.Protocol;
import tidemark.core.error.Failure;
import tidemark.core.json.Source;
import tidemark.core.shard.ShardId;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.search.sort.RankedDoc;
import tidemark.search.sort.SortValue;

/** Pins the protocol between nodes. docs/internals/node-protocol.md says which changes are compatible. */
class ProtocolTest {
    private static Set<ClassPath.ClassInfo> classes;

    private final Schema schema = Protocol.newSchema();
    private final MessageCodec codec = new MessageCodec(schema);
    private final SortedMap<String, List<String>> definitions = new TreeMap<>();

    @BeforeAll
    static void listTheClasses() throws IOException {
        classes = ClassPath.from(ProtocolTest.class.getClassLoader()).getAllClasses();
    }

    @Test
    void everyActionHasItsOwnId() throws ReflectiveOperationException {
        assertThat(actions()).extracting(Action::id).doesNotHaveDuplicates().allMatch(id -> id > 0 && id < 1 << 16);
    }

    @Test
    void theCodeMatchesTheDescription() throws ReflectiveOperationException, IOException {
        List<String> lines = new ArrayList<>();
        for (Action<?, ?> action : actions()) {
            lines.add("action %d %s %s: %s -> %s"
                    .formatted(
                            action.id(),
                            action.name(),
                            action.kind(),
                            describe(schema.typeOf(action.request().getType())),
                            describe(schema.typeOf(action.response().getType()))));
        }
        lines.add("any action may fail with " + describe(schema.typeOf(Failure.class)));
        definitions.values().forEach(definition -> {
            lines.add("");
            lines.addAll(definition);
        });
        Files.write(Path.of("target/protocol.txt"), lines);
        List<String> pinned = Resources.readLines(Resources.getResource("protocol.txt"), UTF_8);

        assertThat(pinned.stream().filter(line -> !lines.contains(line)))
                .as("lines that were changed or removed, which breaks older nodes unless it is only a rename")
                .isEmpty();
        assertThat(String.join("\n", lines))
                .as("lines were only added, so copy cluster/target/protocol.txt to src/test/resources")
                .isEqualTo(String.join("\n", pinned));
    }

    @Test
    void aReadByIdKeepsItsBytes() {
        OwnerActions.Get request = new OwnerActions.Get(new ShardId(new UUID(1, 2), 3, 4), List.of("a", "\ud83d"));
        List<Optional<StoredDocument>> response = List.of(
                Optional.of(new StoredDocument(new Revision(5, 300, 7), null, Source.of("{}"))), Optional.empty());

        assertBytes(OwnerActions.GET, request, "82 83 50 0000000000000001 0000000000000002 03 04 82 6161 42d83d");
        assertThat(codec.encodeResponse(OwnerActions.GET, response))
                .isEqualTo(bytes("82 83 83 05 19012c 07 f6 81 427b7d f6"));
    }

    @Test
    void subtypesFloatsJsonAndFailuresKeepTheirBytes() {
        assertBytes(
                Action.of(1, "test", Action.Kind.OTHER, RankedDoc.class, Action.Empty.class),
                new RankedDoc(1, 2, 1.5f, List.of(new SortValue.Real(-0.0), new SortValue.Absent()), null),
                "85 01 02 fa3fc00000 82 82 02 81 fb8000000000000000 82 05 80 f6");
        assertThat(codec.encodeFailure(new Failure("t", 400, "r").with("k", List.of(1, 2L, true))))
                .isEqualTo(bytes("85 6174 190190 6172 9f 00 616b 9f 01 01 9f0202ff f5 ff ff f6"));
    }

    private <Q> void assertBytes(Action<Q, ?> action, Q request, String hex) {
        assertThat(codec.encodeRequest(action, request)).isEqualTo(bytes(hex));
        assertThat(codec.decodeRequest(action, bytes(hex))).isEqualTo(request);
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    private static List<Action<?, ?>> actions() throws ReflectiveOperationException {
        List<Action<?, ?>> actions = new ArrayList<>();
        for (Class<?> table : classesUnder(Protocol.class.getPackageName())) {
            for (Field field : table.getFields()) {
                if (field.getType() == Action.class) {
                    actions.add((Action<?, ?>) field.get(null));
                }
            }
        }
        actions.sort(comparingInt(Action::id));
        return actions;
    }

    private static List<Class<?>> classesUnder(String prefix) {
        return classes.stream()
                .filter(found -> found.getName().startsWith(prefix))
                .<Class<?>>map(ClassPath.ClassInfo::load)
                .toList();
    }

    /** Returns how the description refers to a type, and adds the definitions of all that the type can reach. */
    private String describe(WireType type) {
        return switch (type) {
            case WireType.Scalar scalar -> scalar.name();
            case WireType.OptionalOf optional -> "optional<" + describe(optional.element()) + ">";
            case WireType.ListOf list -> "list<" + describe(list.element()) + ">";
            case WireType.MapOf map -> "map<" + describe(map.keys()) + ", " + describe(map.values()) + ">";
            case WireType.Converted<?, ?> converted ->
                define(converted.type(), () -> List.of("is sent as " + describe(schema.typeOf(converted.sentAs()))));
            case WireType.Struct struct -> define(struct.constructor().getDeclaringClass(), () -> fieldsOf(struct));
            case WireType.Union union -> define(union.base(), () -> subtypesOf(union));
            case WireType.Enumeration enumeration -> define(enumeration.base(), () -> constantsOf(enumeration));
        };
    }

    private String define(Class<?> type, Supplier<List<String>> parts) {
        String name = type.getCanonicalName().replaceFirst("^([a-z0-9]+\\.)+", "");
        if (definitions.putIfAbsent(name, List.of()) == null) {
            definitions.put(
                    name, parts.get().stream().map(part -> name + " " + part).toList());
        }
        return name;
    }

    private List<String> fieldsOf(WireType.Struct struct) {
        List<String> fields = new ArrayList<>(List.of("is a record"));
        for (WireType.Struct.Component component : struct.components().get()) {
            fields.add("field " + fields.size() + " " + component.accessor().getName() + ": "
                    + describe(component.type()));
        }
        return fields;
    }

    private List<String> subtypesOf(WireType.Union union) {
        Class<?> base = union.base();
        List<Class<?>> candidates = base.isSealed()
                ? List.<Class<?>>of(base.getPermittedSubclasses())
                : classesUnder(base.getName().replaceFirst("^(\\w+\\.\\w+\\.).*", "$1"));
        assertThat(union.subtypes().values())
                .as("the classes with an id in Protocol")
                .containsExactlyInAnyOrderElementsOf(candidates.stream()
                        .filter(type -> base.isAssignableFrom(type) && type != base)
                        .toList());
        return new TreeMap<>(union.subtypes())
                .entrySet().stream()
                        .map(subtype ->
                                "subtype " + subtype.getKey() + ": " + describe(schema.typeOf(subtype.getValue())))
                        .toList();
    }

    private static List<String> constantsOf(WireType.Enumeration enumeration) {
        assertThat(enumeration.constants().values())
                .as("the constants with an id in Protocol")
                .containsExactlyInAnyOrder((Object[]) enumeration.base().getEnumConstants());
        return new TreeMap<>(enumeration.constants())
                .entrySet().stream()
                        .map(constant ->
                                "constant " + constant.getKey() + ": " + ((Enum<?>) constant.getValue()).name())
                        .toList();
    }
}
