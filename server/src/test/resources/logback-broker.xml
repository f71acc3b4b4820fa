<!-- For brokers that tests start as processes: trouble, and who leads and belongs to what. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <logger name="kafka.server.KafkaRaftServer" level="INFO"/>
  <logger name="kafka.coordinator.transaction" level="INFO"/>
  <logger name="org.apache.kafka.controller" level="INFO"/>
  <logger name="org.apache.kafka.coordinator.group.GroupMetadataManager" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
