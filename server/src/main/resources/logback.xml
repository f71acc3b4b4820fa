<!-- Silent until the command line has said where the log file goes. -->
<configuration>
  <root level="OFF"/>
</configuration>
