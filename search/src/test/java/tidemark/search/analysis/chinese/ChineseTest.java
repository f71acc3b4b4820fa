package tidemark.search.analysis.chinese;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChineseTest {
    @Test
    void aWordDoesNotMatchItsCharactersApart() throws IOException {
        TitleIndex titles = TitleIndex.chinese("上海好风景", "无敌海景房", "看海，景色好", "近地铁");

        assertThat(titles.matching("海景")).containsExactly("无敌海景房");
        assertThat(titles.matching("海")).hasSize(3);
    }

    @Test
    void digitsAndLettersJoinTheCharactersBesideThem() throws IOException {
        TitleIndex titles = TitleIndex.chinese("2室3厅", "3室1厅", "南北通透的国贸CBD精装3室2厅");

        assertThat(titles.matching("3室2厅")).containsExactly("南北通透的国贸CBD精装3室2厅", "3室1厅");
        assertThat(titles.matching("cbd")).containsExactly("南北通透的国贸CBD精装3室2厅");
    }

    @Test
    void aNumberInsideALongerOneRanksBelowTheWholeNumber() throws IOException {
        TitleIndex titles = TitleIndex.chinese("2号线", "11号线", "出门就是地铁1号线的好房子", "满50年");

        assertThat(titles.matching("1号线")).containsExactly("出门就是地铁1号线的好房子", "11号线", "2号线");
        assertThat(titles.matching("满5")).containsExactly("满50年");
    }

    @Test
    void traditionalAndFullWidthAreTheSameText() throws IOException {
        TitleIndex titles = TitleIndex.chinese("新龙城LOFT3室", "廣場");

        assertThat(titles.matchingAll("新龍城ｌｏｆｔ３室")).containsExactly("新龙城LOFT3室");
        assertThat(titles.matching("广场")).containsExactly("廣場");
    }

    @Test
    void aHomophoneRanksBelowTheExactCharacterAndAboveAPartialMatch() throws IOException {
        TitleIndex titles = TitleIndex.chinese("新隆家园", "新龙城", "很长很长的标题里面也有新隆城三个字", "新华城");

        assertThat(titles.matching("新隆城")).containsExactly("很长很长的标题里面也有新隆城三个字", "新龙城", "新隆家园");
    }

    @Test
    void andAsksForEveryWordInAnyOrder() throws IOException {
        TitleIndex titles = TitleIndex.chinese("两房近地铁", "地铁三房");

        assertThat(titles.matchingAll("地铁两房")).containsExactly("两房近地铁");
    }

    @Test
    void everyTitleThatHoldsTheQueryComesBeforeAnyOther() throws IOException {
        Random random = new Random(7);
        List<String> all = Stream.generate(() -> randomText(random, 1 + random.nextInt(30)))
                .limit(300)
                .toList();
        TitleIndex titles = new TitleIndex(ChineseAnalyzers.indexing(), ChineseAnalyzers.searching(), all);

        for (int i = 0; i < 100; i++) {
            String query = randomText(random, 1 + random.nextInt(5)).replace("，", "海");
            List<String> holders =
                    all.stream().filter(title -> title.contains(query)).toList();
            assertThat(titles.matching(query).subList(0, holders.size())).containsExactlyInAnyOrderElementsOf(holders);
        }
    }

    @Test
    void aPastedDescriptionFindsTheListingThatItCameFrom() throws IOException {
        String description =
                new Random(7).ints(900, '一', '龥').mapToObj(Character::toString).collect(Collectors.joining());
        String half = description.substring(450);
        TitleIndex titles = TitleIndex.chinese(half, description, "near the metro");

        assertThat(titles.matching(description)).containsExactly(description, half);
        assertThat(titles.matchingAll(description.substring(0, 300))).containsExactly(description);
    }

    private static String randomText(Random random, int length) {
        String alphabet = "海景井龙隆城成，";
        return random.ints(length, 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
