<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="tidemark" level="WARN"/>
  <!-- It reports an error for each poll that PollLimit ends. -->
  <logger name="org.apache.kafka.clients.consumer.internals.CompletedFetch" level="OFF"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
