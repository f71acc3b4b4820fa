package tidemark.search.analysis.chinese;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PinyinTest {
    @ParameterizedTest
    @CsvSource({
        "zhujiangdijing, 珠江帝景",
        "zjdj, 珠江帝景",
        "ZhuJDJ, 珠江帝景",
        "珠江dj, 珠江帝景",
        "dijing, 珠江帝景",
        "yinhang, 银行",
        "changan, 长安",
        "chaoyang, 朝阳",
        "zhaoyang, 朝阳",
        "chongqing, 重慶",
        "cq, 重慶",
        "minhang, 闵行",
        "xian, 西安",
        "xi an, 西安",
        "lvzhou, 绿洲",
        "luzhou, 绿洲",
        "xinzhuang, 莘庄",
        "epanggong, 阿房宫",
        "gmcbd, 国贸CBD",
        "guomaocbd, 国贸CBD",
        "2haoyuan, 2号院",
        "haiying, ",
        "haiji, "
    })
    void spellingsAndInitialsFindTheName(String typed, String name) throws IOException {
        TitleIndex titles =
                TitleIndex.pinyin("珠江帝景", "银行", "长安", "朝阳", "重慶", "闵行", "西安", "绿洲", "莘庄", "阿房宫", "国贸CBD", "2号院", "海景");

        assertThat(titles.matchingAll(typed)).isEqualTo(name == null ? List.of() : List.of(name));
    }

    @Test
    void anUnfinishedLastSyllableMatches() throws IOException {
        assertThat(TitleIndex.pinyin("广州", "广场").matching("guangzho")).containsExactly("广州");
    }

    @Test
    void theVeryCharactersRankAboveTheirHomophones() throws IOException {
        assertThat(TitleIndex.pinyin("新龙城", "新隆城二期花园", "新华城").matching("新隆城")).containsExactly("新隆城二期花园", "新龙城");
    }

    @Test
    void eachSoundHasTheOffsetsOfItsOwnCharacter() throws IOException {
        String text = "𠮷 ㎡，银行";
        List<String> marked = new ArrayList<>();
        try (TokenStream tokens = PinyinAnalyzers.indexing().tokenStream("", text)) {
            CharTermAttribute term = tokens.getAttribute(CharTermAttribute.class);
            OffsetAttribute offsets = tokens.getAttribute(OffsetAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                marked.add(term + "=" + text.substring(offsets.startOffset(), offsets.endOffset()));
            }
        }

        assertThat(marked).contains("𠮷=𠮷", "m=㎡", "2=㎡", "yin=银", "y=银", "hang=行", "xing=行");
    }
}
