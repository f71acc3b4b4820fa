package tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.LogManager;
import org.slf4j.LoggerFactory;
import tidemark.server.monitor.SlowRequestLog;

/** Sends the process's log to files that roll over at 10 MB, and so keeps the terminal for what the user needs. */
final class LogFile {
    private static final int OLD_FILES = 3;
    private static final String TIME = "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} ";

    /** These warn at every healthy start: of an unused feature, a lone node's lack of standbys, and its own election. */
    private static final List<String> FALSE_ALARMS = List.of(
            "org.apache.kafka.streams.StreamsConfig",
            "org.apache.kafka.streams.processor.internals.assignment.DefaultStandbyTaskAssignor",
            "org.apache.kafka.controller.QuorumController");

    /** How much is logged. Libraries say a great deal, so they are held a level below our own code. */
    enum Detail {
        WARN(Level.WARN, Level.ERROR),
        INFO(Level.INFO, Level.WARN),
        DEBUG(Level.DEBUG, Level.INFO);

        private final int own;
        private final int libraries;

        Detail(Level own, Level libraries) {
            this.own = own.toInt();
            this.libraries = libraries.toInt();
        }
    }

    private LogFile() {}

    /** Slow requests get a file of their own beside it, so that they cannot crowd out the rest. */
    static void open(Path file, Detail detail) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        // Lucene uses the logger of the JDK for tuning hints alone, and that writes to the terminal.
        LogManager.getLogManager().reset();

        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.toLevel(detail.libraries));
        root.addAppender(appender(context, file, TIME + "%-5level [%thread] %logger{0}: %msg%n"));
        context.getLogger("tidemark").setLevel(Level.toLevel(detail.own));
        if (detail != Detail.DEBUG) {
            FALSE_ALARMS.forEach(logger -> context.getLogger(logger).setLevel(Level.ERROR));
        }

        Logger slow = context.getLogger(SlowRequestLog.class);
        slow.setAdditive(false);
        slow.addAppender(appender(context, file.resolveSibling("slow.log"), TIME + "%msg%n"));
    }

    private static RollingFileAppender<ILoggingEvent> appender(LoggerContext context, Path file, String pattern) {
        PatternLayoutEncoder lines = new PatternLayoutEncoder();
        lines.setContext(context);
        lines.setCharset(UTF_8);
        lines.setPattern(pattern);
        lines.start();

        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setContext(context);
        appender.setFile(file.toString());
        appender.setEncoder(lines);

        FixedWindowRollingPolicy window = new FixedWindowRollingPolicy();
        window.setContext(context);
        window.setParent(appender);
        window.setFileNamePattern(file + ".%i");
        window.setMaxIndex(OLD_FILES);
        window.start();
        appender.setRollingPolicy(window);

        SizeBasedTriggeringPolicy<ILoggingEvent> size = new SizeBasedTriggeringPolicy<>();
        size.setContext(context);
        size.start();
        appender.setTriggeringPolicy(size);
        appender.start();
        return appender;
    }
}
