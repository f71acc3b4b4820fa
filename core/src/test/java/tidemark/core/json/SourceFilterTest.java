package tidemark.core.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.error.ErrorType;

class SourceFilterTest {

    @ParameterizedTest(name = "{0} of {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'a'                                     | {'a':{'b':1},'ab':2}                | {'a':{'b':1}}
            'a.b'                                   | {'a':{'b':1,'c':2},'b':3}           | {'a':{'b':1}}
            'a.b'                                   | {'a':[{'b':1},{'c':2},3,[{'b':4}]]} | {'a':[{'b':1},[{'b':4}]]}
            'a'                                     | {'a.b':1,'ab.c':2}                  | {'a.b':1}
            'a.b.c'                                 | {'a.b':{'c':1,'d':2}}               | {'a.b':{'c':1}}
            '*.z'                                   | {'a':{'b':{'z':1,'y':2}},'z':3}     | {'a':{'b':{'z':1}}}
            'missing'                               | {'a':{},'b':[],'c':null}            | {}
            ['a','b','c']                           | {'a':{},'b':[],'c':null}            | {'a':{},'b':[],'c':null}
            {'excludes':'x'}                        | {'a':{},'b':[],'c':[null,{}],'x':1} | {'a':{},'b':[],'c':[null,{}]}
            {'excludes':'a.b'}                      | {'a':{'b':1},'c':2}                 | {'a':{},'c':2}
            {'excludes':'*'}                        | {'a':1}                             | {}
            {'includes':'a','excludes':'*.secret'}  | {'a':{'secret':1,'b':2},'c':3}      | {'a':{'b':2}}
            {'excludes':'x'}                        | {'p':1.10,'q':[1e3,-0],'x':1}       | {'p':1.10,'q':[1e3,-0]}
            '标*'                                   | {'标题':'朝南😀','x':1}             | {'标题':'朝南😀'}
            {'exclude_vectors':false}               | { 'a' : 1.0 }                       | { 'a' : 1.0 }
            """)
    void showsWhatThePatternsCoverWithItsDigitsUntouched(String filter, String document, String shown) {
        assertThat(parse(filter).apply(Source.of(quoted(document)))).hasToString(quoted(shown));
    }

    @Test
    void aMisspelledOptionIsRefused() {
        assertThatThrownBy(() -> parse("{'includs':'a'}")).hasMessageContaining("did you mean [include");
    }

    private static SourceFilter parse(String json) {
        return SourceFilter.parse(JsonCursor.of(Json.parse(quoted(json)), "_source", ErrorType.PARSING));
    }

    private static String quoted(String json) {
        return json.replace('\'', '"');
    }
}
