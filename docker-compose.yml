# Three Kafka brokers and three Tidemark nodes. Copy .env.example to .env, fill it in, and run `docker compose up --wait`.
# The fault suite (bin/faults) starts its brokers and nodes from the settings in this file.
name: tidemark

x-broker: &broker
  image: apache/kafka:4.4.0
  restart: unless-stopped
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
  # The brokers ask for no credentials, so no port of theirs is published.
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
  KAFKA_LOG_DIRS: /var/lib/kafka/data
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
  # The first node to start gives the topics one copy for each broker that it finds, so all three must be up.
  depends_on:
    kafka-1: {condition: service_healthy}
    kafka-2: {condition: service_healthy}
    kafka-3: {condition: service_healthy}
  healthcheck:
    test: ["CMD-SHELL", "curl -fsS -o /dev/null -u \"$$TIDEMARK_USER:$$TIDEMARK_PASSWORD\" http://127.0.0.1:9200/_cluster/health"]
    interval: 5s
    start_period: 5m

x-node-settings: &node-settings
  TIDEMARK_KAFKA: kafka-1:9092,kafka-2:9092,kafka-3:9092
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
    volumes: ["kafka-1:/var/lib/kafka/data"]

  kafka-2:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 2
      KAFKA_LISTENERS: INTERNAL://kafka-2:9092,CONTROLLER://kafka-2:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-2:9092
    volumes: ["kafka-2:/var/lib/kafka/data"]

  kafka-3:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 3
      KAFKA_LISTENERS: INTERNAL://kafka-3:9092,CONTROLLER://kafka-3:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka-3:9092
    volumes: ["kafka-3:/var/lib/kafka/data"]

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

volumes:
  kafka-1:
  kafka-2:
  kafka-3:
  tidemark-1:
  tidemark-2:
  tidemark-3:
