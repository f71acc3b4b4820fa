package tidemark.cluster.transport;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the components of one record class and constructs its instances, by reflection. */
record RecordAccessor(Constructor<?> constructor, List<Method> accessors) {
    private static final ClassValue<RecordAccessor> KNOWN = new ClassValue<>() {
        @Override
        protected RecordAccessor computeValue(Class<?> type) {
            List<Method> accessors = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toList();
            try {
                Constructor<?> canonical = type.getDeclaredConstructor(
                        accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
                canonical.setAccessible(true);
                accessors.forEach(accessor -> accessor.setAccessible(true));
                return new RecordAccessor(canonical, accessors);
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException(e);
            }
        }
    };

    static RecordAccessor of(Class<?> type) {
        return KNOWN.get(type);
    }

    int size() {
        return accessors.size();
    }

    @Nullable
    Object component(Object record, int position) throws ReflectiveOperationException {
        return accessors.get(position).invoke(record);
    }

    Object create(List<@Nullable Object> components) throws ReflectiveOperationException {
        return constructor.newInstance(CollectionConverter.fit(components, constructor.getParameterTypes()));
    }
}
