package tidemark.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import tidemark.core.json.Json;

/** Invents homes for sale in Beijing, the same ones every time. The places are real; estates and prices are not. */
public final class SampleListings {
    public static final int COUNT = 3000;

    private static final long SEED = 42;
    private static final int ESTATES_PER_NEIGHBOURHOOD = 8;

    private static final List<Neighbourhood> NEIGHBOURHOODS = List.of(
            new Neighbourhood("朝阳", "望京", 7.4, 39.996, 116.470),
            new Neighbourhood("朝阳", "双井", 7.8, 39.893, 116.462),
            new Neighbourhood("朝阳", "三里屯", 9.0, 39.935, 116.455),
            new Neighbourhood("朝阳", "常营", 5.6, 39.926, 116.600),
            new Neighbourhood("海淀", "中关村", 11.5, 39.984, 116.316),
            new Neighbourhood("海淀", "五道口", 10.4, 39.992, 116.338),
            new Neighbourhood("海淀", "清河", 7.9, 40.030, 116.342),
            new Neighbourhood("西城", "德胜门", 13.0, 39.950, 116.379),
            new Neighbourhood("西城", "广安门", 9.8, 39.889, 116.345),
            new Neighbourhood("东城", "和平里", 11.0, 39.960, 116.420),
            new Neighbourhood("丰台", "方庄", 6.2, 39.866, 116.435),
            new Neighbourhood("丰台", "马家堡", 5.7, 39.850, 116.375),
            new Neighbourhood("昌平", "回龙观", 4.9, 40.075, 116.335),
            new Neighbourhood("昌平", "天通苑", 4.1, 40.070, 116.420),
            new Neighbourhood("通州", "梨园", 4.2, 39.883, 116.668),
            new Neighbourhood("大兴", "亦庄", 5.3, 39.800, 116.500));
    private static final List<String> ESTATE_STARTS =
            words("听澜 栖梧 云杉 长乐 青禾 望舒 枕溪 晴川 松风 映雪 拾光 重华 沐阳 知春 鹿鸣 锦棠 南枝 朝露 银杏 墨竹");
    private static final List<String> ESTATE_ENDS = words("花园 家园 雅苑 新城 公馆 小区 名邸 嘉园 华庭 里");
    private static final List<String> ORIENTATIONS = words("南北 南北 南北 南 南 南 东南 西南 东 西 北");
    private static final List<String> DECORATIONS = words("精装 精装 简装 毛坯");
    private static final List<String> MERITS = words("近地铁 满五唯一 采光充足 安静不临街 带车位 紧邻公园 视野开阔 户型方正 明厨明卫 随时看房 业主诚售 带大阳台");
    private static final List<Layout> LAYOUTS = List.of(
            new Layout(1, 1, "一居", 42),
            new Layout(2, 1, "两居", 62),
            new Layout(2, 1, "两居", 74),
            new Layout(2, 2, "两居", 86),
            new Layout(3, 1, "三居", 92),
            new Layout(3, 2, "三居", 116),
            new Layout(4, 2, "四居", 150));

    private final Random random = new Random(SEED);

    private SampleListings() {}

    /** Prices are in units of 10,000 yuan, as listings give them. */
    private record Neighbourhood(String district, String name, double squareMetrePrice, double lat, double lon) {}

    private record Estate(
            String name, Neighbourhood neighbourhood, double squareMetrePrice, int built, double lat, double lon) {}

    private record Layout(int rooms, int halls, String spoken, int smallestArea) {}

    public static List<ObjectNode> all() {
        SampleListings listings = new SampleListings();
        List<Estate> estates = listings.estates();
        return IntStream.range(0, COUNT)
                .mapToObj(i -> listings.listing(listings.pick(estates)))
                .toList();
    }

    private List<Estate> estates() {
        List<String> names = new ArrayList<>();
        ESTATE_STARTS.forEach(start -> ESTATE_ENDS.forEach(end -> names.add(start + end)));
        Collections.shuffle(names, random);
        List<Estate> estates = new ArrayList<>();
        for (Neighbourhood place : NEIGHBOURHOODS) {
            for (int i = 0; i < ESTATES_PER_NEIGHBOURHOOD; i++) {
                estates.add(new Estate(
                        names.removeLast(),
                        place,
                        place.squareMetrePrice() * random.nextDouble(0.85, 1.15),
                        random.nextInt(1992, 2022),
                        rounded(place.lat() + random.nextDouble(-0.01, 0.01), 1e4),
                        rounded(place.lon() + random.nextDouble(-0.01, 0.01), 1e4)));
            }
        }
        return estates;
    }

    private ObjectNode listing(Estate estate) {
        Layout layout = pick(LAYOUTS);
        String orientation = pick(ORIENTATIONS);
        String decoration = pick(DECORATIONS);
        double area = rounded(layout.smallestArea() * random.nextDouble(1, 1.2), 10);
        List<String> merits = new ArrayList<>(MERITS);
        Collections.shuffle(merits, random);
        List<String> tags = merits.subList(0, random.nextInt(1, 3));
        String facing = orientation.equals("南北") ? "南北通透" : "朝" + orientation;

        ObjectNode listing = Json.object()
                .put(
                        "title",
                        estate.name() + " " + facing + decoration + layout.spoken() + " " + String.join(" ", tags))
                .put("estate", estate.name())
                .put("district", estate.neighbourhood().district())
                .put("neighbourhood", estate.neighbourhood().name())
                .put("layout", layout.rooms() + "室" + layout.halls() + "厅")
                .put("rooms", layout.rooms())
                .put("area", area)
                .put("orientation", orientation)
                .put("price", Math.round(area * estate.squareMetrePrice() * random.nextDouble(0.95, 1.05)))
                .put("built", estate.built());
        listing.set("tags", Json.tree(tags));
        listing.putObject("location").put("lat", estate.lat()).put("lon", estate.lon());
        return listing;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static double rounded(double value, double scale) {
        return Math.round(value * scale) / scale;
    }

    private static List<String> words(String text) {
        return Splitter.on(' ').splitToList(text);
    }
}
