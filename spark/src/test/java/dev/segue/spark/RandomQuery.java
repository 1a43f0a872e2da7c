package dev.segue.spark;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A query drawn from a seed, in layers that each give the columns {@code id, k, v, ts}.
 *
 * @param text with {@code @orders} and {@code @payments} for the streams, which only Segue gives
 *     watermarks
 * @param key that of its changes; none if it only appends
 */
record RandomQuery(String text, List<String> key) {
  private static final List<String> CONDITIONS =
      List.of(
          "x.v > 20",
          "x.v % 3 <> 1",
          "x.k in ('a', 'c')",
          "x.k is not null or x.v < 50",
          "x.k in (select k from tiers where lo > 10)",
          "x.k not in (select k from tiers where k is not null and lo > 40)",
          "x.v not in (select lo from tiers) or x.v > 80",
          "exists (select 1 from tiers t where t.k = x.k and t.lo <= x.v)",
          "not exists (select * from tiers t where t.k = x.k and t.lo > x.v)",
          "x.v < 30 or x.k in (select k from tiers)",
          "(x.k in (select k from tiers where lo < 40)) is null");
  private static final List<String> VALUES =
      List.of(
          "x.v",
          "x.v + 7",
          "coalesce(x.v, 0) % 10",
          "case when x.k = 'a' then x.v else -x.v end",
          "length(x.id) * x.v");
  private static final List<String> LAYERS =
      List.of(
          "select id, k, #value as v, ts from #rows x where #condition",
          "select * except (w) from (select id, k, #value as w, w + 1 as v, ts from #rows x)",
          "select concat(x.id, '/', coalesce(tier, '')) id, k, v, ts from #rows x #outer join tiers using (k)",
          "select concat(x.id, t.tier) as id, t.k, x.v - t.lo as v, x.ts from tiers t, #rows x where t.k = x.k and x.v >= t.lo",
          "select concat(x.id, '+', coalesce(p.id, '')) as id, x.k, coalesce(p.v, x.v) as v, x.ts from #rows x #outer join @payments p on x.k = p.k and p.v > 15 and p.ts between x.ts and x.ts + interval 20 seconds where x.v <> 33",
          "select x.* from #rows x left #existence join @payments p on p.k = x.k and x.v > 5 and p.ts > x.ts - interval 10 seconds and p.ts <= x.ts",
          "select id, k, v, ts from #rows union all select concat(id, 'u'), 'u', v, ts from @payments",
          "with r as (select * from #rows x where #condition) select id, k, v, ts from r union all select id || '2', k, v * 2, ts from r",
          "select id, k, sum(v) over w as v, ts from #rows window w as (partition by k order by ts range between interval 30 seconds preceding and current row)",
          "select id, k, v + row_number() over (partition by k order by ts, id) as v, ts from #rows",
          "select concat(id, '.', n) as id, k, v + n as v, ts from #rows x lateral view explode(array(1, 2)) e as n where n < x.v",
          "select distinct concat(coalesce(k, '-'), cast(ts as bigint)) as id, k, 1L as v, ts from #rows");
  private static final List<RandomQuery> ENDINGS =
      List.of(
          new RandomQuery("select id, k, v from #rows", List.of()),
          new RandomQuery(
              "select cast(window.start as bigint) as since, k, count(*) as n, max(v) - min(v) as spread from #rows group by window(ts, '30 seconds'), k having sum(v) > 10",
              List.of()),
          new RandomQuery(
              "select cast(window.end as bigint) as until, k, n from (select *, rank() over (partition by window order by n desc) as r from (select window, k, count(v) n from #rows group by window(ts, '1 minute'), k)) where r = 1",
              List.of()),
          new RandomQuery(
              "select upper(k) as name, v % 2 as odd, sum(v) as v, count(distinct v) as kinds from #rows group by 1, odd having count(*) < 9",
              List.of("name", "odd")),
          new RandomQuery(
              "select n, count(*) as groups, max(total) as most from (select count(*) as n, sum(v) as total from #rows group by k, v % 3) group by all",
              List.of("n")),
          new RandomQuery(
              "with ranked as (select k, id, v, row_number() over (partition by k order by v desc, id) as r from #rows) select * from ranked where r < 3",
              List.of("k", "r")));

  static RandomQuery draw(long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    String rows = "@orders";
    for (int layers = random.nextInt(4); layers > 0; layers--) {
      rows =
          "("
              + pick(LAYERS, random)
                  .replace("#value", pick(VALUES, random))
                  .replace("#condition", pick(CONDITIONS, random))
                  .replace("#outer", pick(List.of("inner", "left"), random))
                  .replace("#existence", pick(List.of("semi", "anti"), random))
                  .replace("#rows", rows)
              + ")";
    }
    RandomQuery ending = pick(ENDINGS, random);
    return new RandomQuery(ending.text().replace("#rows", rows), ending.key());
  }

  String forSpark() {
    return text.replace("@orders", "(select * from history union all select * from live)")
        .replace("@payments", "payments");
  }

  String forSegue() {
    String watermark = " watermark ts delay of interval 5 seconds";
    return text.replace("@orders", "(history followed by live)" + watermark)
        .replace("@payments", "payments" + watermark);
  }

  private static <T> T pick(List<T> choices, RandomGenerator random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
