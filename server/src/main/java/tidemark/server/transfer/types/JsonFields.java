package tidemark.server.transfer.types;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sees every JSON document of a file, and then gives each field the kind that fits all its values. */
public final class JsonFields {
    /** Far more than an index maps by default. Keys that are data would otherwise fill the memory. */
    private static final int MAX_FIELDS = 50_000;

    private static final Pattern ISO_DATE =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d(T\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[-+]\\d\\d:?\\d\\d)?)?");
    private static final Pattern VALID_NAME = Pattern.compile("[^._\\s][^.]*+(\\.[^.\\s][^.]*+){0,18}");

    private final Map<String, ValueKind> kinds = new LinkedHashMap<>();
    private final Set<String> objects = new HashSet<>();
    private final Set<String> notOnlyPlaces = new HashSet<>();
    private final Set<String> withWords = new HashSet<>();

    public void see(JsonNode document) {
        document.forEachEntry(this::see);
    }

    /** A name that the node might refuse is left to it, so that only the rows which have it are rejected. */
    public Map<String, ValueKind> kinds(@Nullable String idField) {
        Map<String, ValueKind> chosen = new LinkedHashMap<>();
        kinds.forEach((name, kind) -> {
            String parent = parentOf(name);
            if (objects.contains(parent) && !notOnlyPlaces.contains(parent)) {
                chosen.put(parent, ValueKind.PLACE);
            } else if (name.equals(idField)) {
                chosen.put(name, ValueKind.CODE);
            } else if (VALID_NAME.matcher(name).matches()) {
                chosen.put(name, kind);
            }
        });
        return chosen;
    }

    /** Whether the field is mapped as text although all its values spell numbers or dates. */
    public boolean hidesNumbersOrDates(String name) {
        return kinds.get(name) == ValueKind.TEXT && !withWords.contains(name);
    }

    /** Where a field is now an object and now a value, the first holds, and the node rejects the others. */
    private void see(String name, JsonNode value) {
        if (value.isArray()) {
            value.forEach(element -> see(name, element));
        } else if (value.isNull() || !makeRoomFor(name)) {
            return;
        } else if (value.isObject() && !kinds.containsKey(name)) {
            objects.add(name);
            if (!isPlace(value)) {
                notOnlyPlaces.add(name);
            }
            value.forEachEntry((member, inner) -> see(name + "." + member, inner));
        } else if (value.isValueNode() && !objects.contains(name) && kinds.get(name) != ValueKind.CHINESE) {
            kinds.merge(name, kindOf(value), ValueKind::with);
            if (value.isTextual()
                    && !withWords.contains(name)
                    && !Spellings.isMissing(value.asText())
                    && !Spellings.isNumberOrDate(value.asText())) {
                withWords.add(name);
            }
        }
    }

    /** A dotted name makes objects of its first parts. */
    private boolean makeRoomFor(String name) {
        String parent = parentOf(name);
        if (parent.isEmpty() || objects.contains(parent)) {
            return kinds.size() + objects.size() < MAX_FIELDS || kinds.containsKey(name) || objects.contains(name);
        }
        if (!VALID_NAME.matcher(name).matches() || kinds.containsKey(parent) || !makeRoomFor(parent)) {
            return false;
        }
        objects.add(parent);
        notOnlyPlaces.add(parent);
        return true;
    }

    private static String parentOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    private static boolean isPlace(JsonNode object) {
        return object.size() == 2 && isWithin(object.path("lat"), 90) && isWithin(object.path("lon"), 180);
    }

    private static boolean isWithin(JsonNode degrees, int limit) {
        return degrees.isNumber() && Math.abs(degrees.doubleValue()) <= limit;
    }

    private static ValueKind kindOf(JsonNode value) {
        if (value.isBoolean()) {
            return ValueKind.BOOLEAN;
        }
        if (value.isIntegralNumber()) {
            return value.canConvertToLong() ? ValueKind.WHOLE : ValueKind.CODE;
        }
        if (value.isNumber()) {
            return ValueKind.FRACTION;
        }
        String text = value.asText();
        return ISO_DATE.matcher(text).matches() && DateOrder.YMD.read(text) != null
                ? ValueKind.DATE
                : ValueKind.ofText(text);
    }
}
