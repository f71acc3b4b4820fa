package tidemark.core.keys.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.json.Source;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.RedisReply;
import tidemark.core.mapping.Mapping;

class JsonCommandsTest {

    /** The columns are the document, the command, the reply or the start of the error, and the document afterwards. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':1}             | EXISTS                       | 1                  | same
                                | EXISTS                       | 0                  | same
            {'a':1}             | DEL                          | 1                  | gone
                                | DEL                          | 0                  | same
            {'a': 1.10}         | JSON_GET                     | {'a': 1.10}        | same
            {'a': 1.10}         | JSON_GET .                   | {'a': 1.10}        | same
            {'a': 1.10}         | JSON_GET $                   | [{'a':1.10}]       | same
            {'a':{'b':null}}    | JSON_GET $.a.b               | [null]             | same
            {'a':1}             | JSON_GET $.a.b               | []                 | same
            {'a':1}             | JSON_GET $.a $.b             | {'$.a':[1],'$.b':[]} | same
                                | JSON_GET $                   | nil                | same
            {'a':[1]}           | JSON_GET $.a[0]              | ERR the path       | same
            {'a':1}             | JSON_GET $..a                | ERR the path       | same
                                | JSON_SET $ {'a':1e3}         | OK                 | {'a':1e3}
                                | JSON_SET $ {} XX             | nil                | same
            {'a':1}             | JSON_SET $ {} nx             | nil                | same
                                | JSON_SET $.a 1               | ERR new objects    | same
            {'a':1.10}          | JSON_SET $.b [2.50]          | OK                 | {'a':1.10,'b':[2.50]}
            {'a':1}             | JSON_SET $.b 2 XX            | nil                | same
            {'a':1}             | JSON_SET $.b.c 2             | nil                | same
            {'a':1}             | JSON_SET $.a 1,'b':2         | ERR x_content      | same
            {'a':1}             | JSON_SET $.a 2 NX XX         | ERR syntax         | same
            {'a':1,'b':{'c':1}} | JSON_MERGE $ {'a':null,'b':{'d':2}} | OK          | {'b':{'c':1,'d':2}}
                                | JSON_MERGE $ {'a':1,'b':null} | OK                | {'a':1}
            {'a':1,'b':2}       | JSON_MERGE $.a null          | OK                 | {'b':2}
            {'a':null,'b':2}    | JSON_DEL $.a                 | 1                  | {'b':2}
            {'a':1}             | JSON_DEL $.b                 | 0                  | same
            {'a':1}             | JSON_DEL $                   | 1                  | gone
            {'a':1}             | JSON_NUMINCRBY $.a -3        | [-2] or (-2)       | {'a':-2}
            {'a':1}             | JSON_NUMINCRBY $.a 0.5       | [1.5] or (1.5)     | {'a':1.5}
            {'a':'1'}           | JSON_NUMINCRBY $.a 1         | [null] or (nil)    | same
            {'a':1}             | JSON_NUMINCRBY $.b 1         | [] or ()           | same
            {'a':1}             | JSON_NUMINCRBY $.a 9223372036854775807 | ERR increment would | same
            {'a':1}             | JSON_NUMINCRBY $.a 1e999     | ERR result is not  | same
                                | JSON_NUMINCRBY $.a 1         | ERR could not      | same
            {'a':[1]}           | JSON_ARRAPPEND $.a 'x' null  | (3)                | {'a':[1,'x',null]}
            {'a':1}             | JSON_ARRAPPEND $.a 2         | (nil)              | same
            {'a':1}             | JSON_ARRAPPEND $.b 2         | ()                 | same
            """)
    void aCommandGivesItsReplyAndItsDocument(String before, String command, String reply, String after) {
        List<String> words = Splitter.on(' ').splitToList(command.replace('\'', '"'));
        List<byte[]> arguments =
                words.stream().skip(1).map(word -> word.getBytes(UTF_8)).toList();

        JsonEdit change = JsonCommands.run(
                new DocumentCommand(DocumentVerb.valueOf(words.getFirst()), arguments),
                Mapping.EMPTY,
                before == null ? null : Source.of(before.replace('\'', '"')));

        String shown = show(change.reply());
        assertThat(change.reply() instanceof RedisReply.Failed ? Ascii.truncate(shown, reply.length(), "") : shown)
                .isEqualTo(reply);
        assertThat(
                        switch (change) {
                            case JsonEdit.None none -> "same";
                            case JsonEdit.Remove remove -> "gone";
                            case JsonEdit.Store store ->
                                store.source().toString().replace('"', '\'');
                        })
                .isEqualTo(after);
    }

    private static String show(RedisReply reply) {
        return switch (reply) {
            case RedisReply.Status(String text) -> text;
            case RedisReply.Failed(String text) -> text;
            case RedisReply.Whole(long value) -> Long.toString(value);
            case RedisReply.Bulk(byte[] bytes) -> new String(bytes, UTF_8).replace('"', '\'');
            case RedisReply.Score(double value) -> Double.toString(value);
            case RedisReply.ByProtocol(RedisReply resp2, RedisReply resp3) -> show(resp2) + " or " + show(resp3);
            case RedisReply.Many many ->
                many.items().stream().map(JsonCommandsTest::show).collect(Collectors.joining(",", "(", ")"));
            default -> "nil";
        };
    }
}
