package tidemark.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tidemark.bench.client.BenchJson;

/** A made-up listing from a Chinese housing site. The record holds the fields that {@link HouseSearches} use. */
public record House(
        String id,
        String title,
        String estate,
        String city,
        String neighbourhood,
        String layout,
        double area,
        List<String> orientation,
        int price,
        int unitPrice) {
    private static final String MAPPINGS = """
            {"properties": {
              "id": {"type": "keyword"}, "title": {"type": "text", "analyzer": "standard"}, "estate": {"type": "keyword"},
              "city": {"type": "keyword"}, "district": {"type": "keyword"}, "neighbourhood": {"type": "keyword"},
              "layout": {"type": "keyword"}, "rooms": {"type": "integer"}, "area": {"type": "float"},
              "orientation": {"type": "keyword"}, "price": {"type": "float"}, "unit_price": {"type": "integer"},
              "decoration": {"type": "keyword"}, "floor": {"type": "keyword"}, "total_floors": {"type": "integer"},
              "year_built": {"type": "integer"}, "held_five_years": {"type": "boolean"}, "seen": {"type": "date"},
              "n": {"type": "long"}}}""";

    private static final List<String> TITLE_WORDS = words("南北 通透 精装 满五 唯一 户型 方正 采光 地铁 小区 楼层 视野 电梯 三房 两房"
            + " 交通 便利 业主 诚心 出售 安静 花园 阳台 配套 齐全 高层 朝南 装修 保养 看房 方便 中间 公园 开阔 拎包 入住 景观 学校 商圈"
            + " 成熟 明厨 明卫 车位 江景 实用 格局 宽敞 舒适 临街 次新 板楼 复式 露台 边套 总价 绿化 物业 管理 医院 繁华 温馨 刚需 改善");
    private static final List<String> ORIENTATIONS = words("南 北 东南 东 西南 西 东北 西北");
    private static final List<String> DECORATIONS = words("精装 简装 其他 毛坯");
    private static final List<String> FLOORS = words("中楼层 高楼层 低楼层");
    private static final List<String> ESTATE_ENDINGS = words("小区 花园 家园 大厦 公寓 新村 苑");

    /** A group of cities, and the first of the characters from which the names of their estates are made. */
    private record Region(List<String> cities, char firstCharacter, long firstId) {}

    private static final Region SEARCHED = new Region(words("广州 北京 上海 深圳"), '\u5000', 100_000_000_000L);
    private static final Region ELSEWHERE = new Region(words("成都 杭州 武汉 南京"), '\u6000', 200_000_000_000L);

    /** Generates listings, the same in every run. */
    public static List<House> generate(int count) {
        return generate(count, SEARCHED);
    }

    /** Generates listings of other cities and estates, so that adding them changes the answer to no search. */
    public static List<House> generateElsewhere(int count) {
        return generate(count, ELSEWHERE);
    }

    public static Corpus corpusOf(List<House> houses) {
        return Corpus.of(houses.stream().map(House::source), BenchJson.parse(MAPPINGS.getBytes(UTF_8)));
    }

    ObjectNode source() {
        SplittableRandom random = new SplittableRandom(Long.parseLong(id));
        ObjectNode source = BenchJson.object()
                .put("id", id)
                .put("title", title)
                .put("estate", estate)
                .put("city", city)
                .put("district", city + Math.floorMod(neighbourhood.hashCode(), 2) + "区")
                .put("neighbourhood", neighbourhood)
                .put("layout", layout)
                .put("rooms", layout.charAt(0) - '0')
                .put("area", area)
                .put("price", price)
                .put("unit_price", unitPrice)
                .put("decoration", Skew.mild(random, DECORATIONS))
                .put("floor", Skew.mild(random, FLOORS))
                .put("total_floors", 6 + Skew.mild(random, 50))
                .put("year_built", random.nextInt(1980, 2024))
                .put("held_five_years", random.nextInt(4) > 0)
                .put("seen", "2024-0" + random.nextInt(1, 9) + "-15");
        orientation.forEach(source.putArray("orientation")::add);
        return source;
    }

    private static List<House> generate(int count, Region region) {
        SplittableRandom random = new SplittableRandom(region.firstId());
        return IntStream.range(0, count)
                .mapToObj(number -> house(number, region, random))
                .toList();
    }

    private static House house(int number, Region region, SplittableRandom random) {
        // An estate's name and place follow from its number.
        SplittableRandom estate = new SplittableRandom(Skew.mild(random, 3_500));
        String city = Skew.mild(estate, region.cities());
        StringBuilder name = new StringBuilder();
        for (int character = 0; character < 3; character++) {
            name.append((char) (region.firstCharacter() + Skew.mild(estate, 600)));
        }
        int rooms = Math.clamp(Math.round(Skew.logNormal(random, 2.4, 0.4)), 1, 9);
        // Quarters are exact in a float, so a scan and a server agree at the ends of a range.
        double area = Math.round(4 * Skew.logNormal(random, 15 + 30 * rooms, 0.25)) / 4.0;
        int unitPrice = (int) Skew.logNormal(random, 65_000, 0.4);
        return new House(
                Long.toString(region.firstId() + number),
                Stream.generate(() -> Skew.mild(random, TITLE_WORDS) + Skew.mild(random, TITLE_WORDS))
                        .limit(random.nextInt(3, 7))
                        .collect(Collectors.joining("，")),
                name + Skew.mild(estate, ESTATE_ENDINGS),
                city,
                city + Skew.zipf(estate, 52) + "街道",
                rooms + "室" + random.nextInt(1, 3 + rooms / 2) + "厅",
                area,
                Stream.generate(() -> Skew.zipf(random, ORIENTATIONS))
                        .limit(random.nextInt(1, 3))
                        .distinct()
                        .toList(),
                (int) (area * unitPrice / 10_000),
                unitPrice);
    }

    private static List<String> words(String text) {
        return Splitter.on(' ').splitToList(text);
    }
}
