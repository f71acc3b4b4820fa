FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress -Dmaven.test.skip --projects server --also-make package \
    && mkdir /jars \
    && cp server/target/tidemark-server.jar $(tr ':' ' ' < server/target/classpath) /jars

FROM eclipse-temurin:25-jre
# The health check uses curl.
RUN apt-get update && apt-get install --yes --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --system tidemark && install --directory --owner tidemark /var/lib/tidemark
COPY --from=build /jars /opt/tidemark
USER tidemark
ENV TIDEMARK_DATA=/var/lib/tidemark
# Override this to size the heap.
ENV JDK_JAVA_OPTIONS="-Xms256m -Xmx2g"
VOLUME /var/lib/tidemark
EXPOSE 9200
ENTRYPOINT ["java", "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow", \
    "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError", "-Djdk.nio.maxCachedBufferSize=2097152", \
    "-cp", "/opt/tidemark/*", "tidemark.server.Main"]
CMD ["start"]
