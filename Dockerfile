FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mkdir /opt/tidemark && tar -xzf "$(bin/package)" --strip-components=1 --no-same-owner -C /opt/tidemark

# The launcher asks for a JDK.
FROM eclipse-temurin:25-jdk
# The health check of docker-compose.yml uses curl.
RUN apt-get update && apt-get install --yes --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --system tidemark && install --directory --owner tidemark /var/lib/tidemark
COPY --from=build /opt/tidemark /opt/tidemark
# Any start makes the launcher's cache of classes, which the user tidemark could not write.
RUN ln -s /opt/tidemark/bin/tidemark /usr/local/bin/tidemark && tidemark start --help >/dev/null
USER tidemark
ENV TIDEMARK_DATA=/var/lib/tidemark
VOLUME /var/lib/tidemark
EXPOSE 9200 6379
ENTRYPOINT ["tidemark"]
CMD ["start"]
