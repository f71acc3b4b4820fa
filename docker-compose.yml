# Three Kafka brokers and three Tidemark nodes. Copy .env.example to .env, fill it in, and run `docker compose up --wait`.
# The fault suite (bin/faults) starts its brokers and nodes from the settings in this file.
name: tidemark

x-broker: &broker
  image: apache/kafka:4.4.0
  restart: unless-stopped
  configs: [kafka-client.properties]
  # Each broker is also a controller. One that has lost its disk has forgotten its votes, and could help elect a leader
  # that lacks committed metadata. So it waits until the other two have a leader, and both have all the metadata.
  # A file on the shared volume tells it from a broker of a new cluster, which must not wait.
  entrypoint:
    - bash
    - -c
    - |
      votes=$$KAFKA_LOG_DIRS/__cluster_metadata-0/quorum-state
      has_voted=/mnt/shared/config/kafka-$$KAFKA_NODE_ID-has-voted
      others_are_current() {
        /opt/kafka/bin/kafka-metadata-quorum.sh --bootstrap-controller kafka-1:9093,kafka-2:9093,kafka-3:9093 \
          --command-config /kafka-client.properties describe --replication |
          awk -v self="$$KAFKA_NODE_ID" '$$1 != self && $$4 == 0 && /Leader|Follower/ { n++ } END { exit n != 2 }'
      }
      if [ -e "$$has_voted" ] && [ ! -e "$$votes" ]; then
        echo "This broker has lost its disk. It starts once the other two are running and have all the metadata."
        until others_are_current; do sleep 1; done
      fi
      (while [ ! -e "$$votes" ]; do sleep 0.2; kill -0 $$$$ || exit; done; touch "$$has_voted") &
      exec "$$@"
    - start-broker
  command: [/etc/kafka/docker/run]
  healthcheck:
    test: ["CMD-SHELL", "nc -z kafka-$$KAFKA_NODE_ID 9092"]
    interval: 5s
    start_period: 1m

x-broker-settings: &broker-settings
  CLUSTER_ID: dGlkZW1hcmstY29tcG9zZQ
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka-1:9093,2@kafka-2:9093,3@kafka-3:9093
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
  # No port is published, but programs on the host can reach a container's address. So every listener asks for credentials.
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
  KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
  KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
  KAFKA_SASL_MECHANISM_CONTROLLER_PROTOCOL: PLAIN
  # Brokers and nodes sign in as tidemark. Nobody can sign in as events while its password is empty.
  KAFKA_LISTENER_NAME_INTERNAL_PLAIN_SASL_JAAS_CONFIG: &users >-
    org.apache.kafka.common.security.plain.PlainLoginModule required
    username="tidemark" password="${TIDEMARK_CLUSTER_SECRET:?set it in .env}"
    user_tidemark="${TIDEMARK_CLUSTER_SECRET}" user_events="${TIDEMARK_EVENTS_PASSWORD:-}";
  KAFKA_LISTENER_NAME_CONTROLLER_PLAIN_SASL_JAAS_CONFIG: *users
  KAFKA_AUTHORIZER_CLASS_NAME: org.apache.kafka.metadata.authorizer.StandardAuthorizer
  KAFKA_SUPER_USERS: User:tidemark
  KAFKA_LOG_DIRS: /var/lib/kafka/data
  # One power cut can stop all three, so each syncs every append, also to Kafka's topics of offsets and transactions.
  KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
  KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
  KAFKA_MIN_INSYNC_REPLICAS: 2
  KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 3
  KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
  KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 3
  KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 2
  KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 3
  KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
  # Writes wait this long for a broker that has died. Kafka's default is 9 s.
  KAFKA_BROKER_SESSION_TIMEOUT_MS: 4000
  KAFKA_BROKER_HEARTBEAT_INTERVAL_MS: 500
  # And this long for a copy that has stopped following. The default is 30 s.
  KAFKA_REPLICA_LAG_TIME_MAX_MS: 10000
  # And brokers this long for each other. The default is 30 s.
  KAFKA_REQUEST_TIMEOUT_MS: 5000
  KAFKA_LOG_CLEANER_DEDUPE_BUFFER_SIZE: 33554432

x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 1m
  configs: [kafka-client.properties]
  # The first node to start gives the topics one copy for each broker that it finds, so all three must be up.
  depends_on:
    kafka-1: {condition: service_healthy}
    kafka-2: {condition: service_healthy}
    kafka-3: {condition: service_healthy}
  healthcheck:
    # Anyone on the host can read a process's arguments, so the password goes through a pipe. A red cluster answers 408.
    test:
      - CMD-SHELL
      - >-
        printf 'Authorization: Basic %s' "$$(printf %s "$$TIDEMARK_USER:$$TIDEMARK_PASSWORD" | base64 -w 0)" |
        curl -fsS -o /dev/null -H @- 'http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=0s'
    interval: 5s
    start_period: 5m

x-node-settings: &node-settings
  TIDEMARK_KAFKA: kafka-1:9092,kafka-2:9092,kafka-3:9092
  TIDEMARK_KAFKA_CONFIG: /kafka-client.properties
  TIDEMARK_PARTITIONS: 4
  TIDEMARK_MEMORY: 3g
  TIDEMARK_DATA: /var/lib/tidemark
  TIDEMARK_HOST: 0.0.0.0
  TIDEMARK_HTTP_PORT: 9200
  TIDEMARK_REDIS_PORT: 6379
  TIDEMARK_USER: ${TIDEMARK_USER:?set it in .env}
  TIDEMARK_PASSWORD: ${TIDEMARK_PASSWORD:?set it in .env}
  TIDEMARK_CLUSTER_SECRET: ${TIDEMARK_CLUSTER_SECRET:?set it in .env}

services:
  kafka-1:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 1
      KAFKA_LISTENERS: INTERNAL://kafka-1:9092,CONTROLLER://kafka-1:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-1:9092
    volumes: ["kafka-1:/var/lib/kafka/data", "kafka-shared:/mnt/shared/config"]

  kafka-2:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 2
      KAFKA_LISTENERS: INTERNAL://kafka-2:9092,CONTROLLER://kafka-2:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-2:9092
    volumes: ["kafka-2:/var/lib/kafka/data", "kafka-shared:/mnt/shared/config"]

  kafka-3:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 3
      KAFKA_LISTENERS: INTERNAL://kafka-3:9092,CONTROLLER://kafka-3:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-3:9092
    volumes: ["kafka-3:/var/lib/kafka/data", "kafka-shared:/mnt/shared/config"]

  tidemark-1:
    <<: *node
    environment:
      <<: *node-settings
      TIDEMARK_NODE_NAME: tidemark-1
      TIDEMARK_ADVERTISED_HOST: tidemark-1
      TIDEMARK_REPLICA_SET: copy-1
    ports: ["127.0.0.1:9200:9200", "127.0.0.1:6379:6379"]
    volumes: ["tidemark-1:/var/lib/tidemark"]

  tidemark-2:
    <<: *node
    environment:
      <<: *node-settings
      TIDEMARK_NODE_NAME: tidemark-2
      TIDEMARK_ADVERTISED_HOST: tidemark-2
      TIDEMARK_REPLICA_SET: copy-2
    ports: ["127.0.0.1:9201:9200", "127.0.0.1:6380:6379"]
    volumes: ["tidemark-2:/var/lib/tidemark"]

  tidemark-3:
    <<: *node
    environment:
      <<: *node-settings
      TIDEMARK_NODE_NAME: tidemark-3
      TIDEMARK_ADVERTISED_HOST: tidemark-3
      TIDEMARK_REPLICA_SET: copy-3
    ports: ["127.0.0.1:9202:9200", "127.0.0.1:6381:6379"]
    volumes: ["tidemark-3:/var/lib/tidemark"]

configs:
  kafka-client.properties:
    content: |
      security.protocol=SASL_PLAINTEXT
      sasl.mechanism=PLAIN
      sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="tidemark" password="${TIDEMARK_CLUSTER_SECRET}";

volumes:
  kafka-1:
  kafka-2:
  kafka-3:
  kafka-shared:
  tidemark-1:
  tidemark-2:
  tidemark-3:
