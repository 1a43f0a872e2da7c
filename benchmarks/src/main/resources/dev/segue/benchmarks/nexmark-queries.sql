-- q0: every bid
SELECT auction, bidder, price, ts, extra FROM bid;

-- q1: prices in another currency
SELECT auction, bidder, price * 0.908 AS euros, ts, extra FROM bid;

-- q2: the bids for one auction in 123
SELECT auction, price FROM bid WHERE mod(auction, 123) = 0;

-- q3: sellers in three states, with their auctions in one category
SELECT name, city, state, auction.id
FROM auction JOIN person ON seller = person.id
WHERE category = 1 AND state IN ('ME', 'NH', 'VT');

-- q4, keyed by category: the mean closing price
WITH closings AS (
  SELECT id, category, max(price) AS closing
  FROM auction a JOIN bid b ON id = b.auction AND b.ts BETWEEN a.ts AND expires
  GROUP BY id, category)
SELECT category, CAST(floor(avg(closing)) AS BIGINT) AS mean FROM closings GROUP BY category;

-- q5: the auctions with the most bids in the last 10 seconds, every 2 seconds
WITH tallies AS (
  SELECT window, auction, count(*) AS bids FROM bid
  GROUP BY window(ts, '10 seconds', '2 seconds'), auction),
peaks AS (SELECT window, max(bids) AS peak FROM tallies GROUP BY window)
SELECT auction, bids FROM tallies t JOIN peaks p ON t.window = p.window AND bids >= peak;
-- on Flink
WITH tallies AS (
  SELECT window_start, window_end, auction, count(*) AS bids
  FROM HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND)
  GROUP BY window_start, window_end, auction),
peaks AS (SELECT window_start, window_end, max(bids) AS peak FROM tallies GROUP BY window_start, window_end)
SELECT auction, bids
FROM tallies t JOIN peaks p ON t.window_start = p.window_start AND t.window_end = p.window_end AND bids >= peak;
-- on DuckDB
WITH tallies AS (
  SELECT epoch_ms(ts) // 2000 + slide AS span, auction, count(*) AS bids
  FROM bid CROSS JOIN range(5) AS slides(slide) GROUP BY span, auction),
peaks AS (SELECT span, max(bids) AS peak FROM tallies GROUP BY span)
SELECT auction, bids FROM tallies t JOIN peaks p ON t.span = p.span AND bids >= peak;

-- q7: the highest bids of every 10 seconds
WITH peaks AS (SELECT window.end AS closed, max(price) AS peak FROM bid GROUP BY window(ts, '10 seconds'))
SELECT auction, bidder, price, ts, extra
FROM bid JOIN peaks ON price = peak AND ts BETWEEN closed - INTERVAL '10' SECOND AND closed;
-- on Flink
WITH peaks AS (
  SELECT window_end AS closed, max(price) AS peak
  FROM TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end)
SELECT auction, bidder, price, ts, extra
FROM bid JOIN peaks ON price = peak AND ts BETWEEN closed - INTERVAL '10' SECOND AND closed;
-- on DuckDB
WITH peaks AS (
  SELECT time_bucket(INTERVAL '10' SECOND, ts) + INTERVAL '10' SECOND AS closed, max(price) AS peak
  FROM bid GROUP BY closed)
SELECT auction, bidder, price, ts, extra
FROM bid JOIN peaks ON price = peak AND ts BETWEEN closed - INTERVAL '10' SECOND AND closed;

-- q8: people who joined and began to sell within one window of 10 seconds
WITH joiners AS (SELECT window, id, name FROM person GROUP BY window(ts, '10 seconds'), id, name),
sellers AS (SELECT window, seller FROM auction GROUP BY window(ts, '10 seconds'), seller)
SELECT id, name, j.window.start AS opened FROM joiners j JOIN sellers s ON id = seller AND j.window = s.window;
-- on Flink
WITH joiners AS (
  SELECT window_start, window_end, id, name FROM TUMBLE(TABLE person, DESCRIPTOR(ts), INTERVAL '10' SECOND)
  GROUP BY window_start, window_end, id, name),
sellers AS (
  SELECT window_start, window_end, seller FROM TUMBLE(TABLE auction, DESCRIPTOR(ts), INTERVAL '10' SECOND)
  GROUP BY window_start, window_end, seller)
SELECT id, name, j.window_start AS opened
FROM joiners j JOIN sellers s ON id = seller AND j.window_start = s.window_start AND j.window_end = s.window_end;
-- on DuckDB
SELECT DISTINCT id, name, time_bucket(INTERVAL '10' SECOND, p.ts) AS opened
FROM person p SEMI JOIN auction a
  ON p.id = seller AND time_bucket(INTERVAL '10' SECOND, p.ts) = time_bucket(INTERVAL '10' SECOND, a.ts);

-- q9, keyed by id: each auction with its winning bid
WITH ranked AS (
  SELECT a.*, bidder, price, b.ts AS bid_ts, b.extra AS bid_extra,
    row_number() OVER (PARTITION BY id ORDER BY price DESC, b.ts) AS standing
  FROM auction a JOIN bid b ON id = b.auction AND b.ts BETWEEN a.ts AND expires)
SELECT id, item, description, opening, reserve, ts, expires, seller, category, extra, bidder, price, bid_ts, bid_extra
FROM ranked WHERE standing <= 1;

-- q11: each bidder's sessions, which end after 10 seconds without a bid
SELECT bidder, count(*) AS bids, session_window.start AS opened, session_window.end AS closed
FROM bid GROUP BY bidder, session_window(ts, '10 seconds');
-- on Flink
SELECT bidder, count(*) AS bids,
  SESSION_START(ts, INTERVAL '10' SECOND) AS opened, SESSION_END(ts, INTERVAL '10' SECOND) AS closed
FROM bid GROUP BY bidder, SESSION(ts, INTERVAL '10' SECOND);
-- on DuckDB
WITH marked AS (
  SELECT bidder, ts, ts > lag(ts) OVER (PARTITION BY bidder ORDER BY ts) + INTERVAL '10' SECOND AS after_pause FROM bid),
numbered AS (
  SELECT bidder, ts, sum((after_pause IS TRUE)::INT) OVER (PARTITION BY bidder ORDER BY ts) AS pauses FROM marked)
SELECT bidder, count(*) AS bids, min(ts) AS opened, max(ts) + INTERVAL '10' SECOND AS closed
FROM numbered GROUP BY bidder, pauses;

-- q13: bids with a caption from a static table
SELECT auction, bidder, price, ts, caption FROM bid JOIN captions ON mod(auction, 10000) = code;
-- on Flink
WITH stamped AS (SELECT *, PROCTIME() AS arrived FROM bid)
SELECT auction, bidder, price, ts, caption
FROM stamped JOIN captions FOR SYSTEM_TIME AS OF stamped.arrived ON mod(auction, 10000) = code;

-- q14: arithmetic, conditions and text
SELECT auction, bidder, price * 0.908 AS euros, ts, extra,
  CASE WHEN hour(ts) BETWEEN 8 AND 18 THEN 'light' WHEN hour(ts) IN (7, 19) THEN 'faint' ELSE 'black' END AS sky,
  char_length(extra) - char_length(replace(extra, 'c', '')) AS letters
FROM bid WHERE price * 0.908 > 1000000 AND price * 0.908 < 50000000;

-- q15, keyed by bid_day: bids, bidders and auctions in three bands of price
SELECT date_format(ts, 'yyyy-MM-dd') AS bid_day,
  count(*) AS bids,
  count(*) FILTER (WHERE price < 10000) AS low_bids,
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bids,
  count(*) FILTER (WHERE price >= 1000000) AS high_bids,
  count(DISTINCT bidder) AS bidders,
  count(DISTINCT bidder) FILTER (WHERE price < 10000) AS low_bidders,
  count(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bidders,
  count(DISTINCT bidder) FILTER (WHERE price >= 1000000) AS high_bidders,
  count(DISTINCT auction) AS auctions,
  count(DISTINCT auction) FILTER (WHERE price < 10000) AS low_auctions,
  count(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_auctions,
  count(DISTINCT auction) FILTER (WHERE price >= 1000000) AS high_auctions
FROM bid GROUP BY date_format(ts, 'yyyy-MM-dd');

-- q16, keyed by channel, bid_day: the same for each channel
SELECT channel, date_format(ts, 'yyyy-MM-dd') AS bid_day, max(date_format(ts, 'HH:mm')) AS last_minute,
  count(*) AS bids,
  count(*) FILTER (WHERE price < 10000) AS low_bids,
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bids,
  count(*) FILTER (WHERE price >= 1000000) AS high_bids,
  count(DISTINCT bidder) AS bidders,
  count(DISTINCT bidder) FILTER (WHERE price < 10000) AS low_bidders,
  count(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bidders,
  count(DISTINCT bidder) FILTER (WHERE price >= 1000000) AS high_bidders,
  count(DISTINCT auction) AS auctions,
  count(DISTINCT auction) FILTER (WHERE price < 10000) AS low_auctions,
  count(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_auctions,
  count(DISTINCT auction) FILTER (WHERE price >= 1000000) AS high_auctions
FROM bid GROUP BY channel, date_format(ts, 'yyyy-MM-dd');

-- q17, keyed by auction, bid_day: each auction's bids and prices
SELECT auction, date_format(ts, 'yyyy-MM-dd') AS bid_day,
  count(*) AS bids,
  count(*) FILTER (WHERE price < 10000) AS low_bids,
  count(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bids,
  count(*) FILTER (WHERE price >= 1000000) AS high_bids,
  min(price) AS lowest, max(price) AS highest,
  CAST(floor(avg(price)) AS BIGINT) AS mean, CAST(sum(price) AS BIGINT) AS total
FROM bid GROUP BY auction, date_format(ts, 'yyyy-MM-dd');

-- q18, keyed by auction, bidder: a bidder's latest bid for an auction
WITH ranked AS (SELECT *, row_number() OVER (PARTITION BY auction, bidder ORDER BY ts DESC) AS standing FROM bid)
SELECT auction, bidder, price, channel, url, ts, extra FROM ranked WHERE standing <= 1;

-- q19, keyed by auction, standing: an auction's ten highest bids
WITH ranked AS (SELECT *, row_number() OVER (PARTITION BY auction ORDER BY price DESC, ts) AS standing FROM bid)
SELECT * FROM ranked WHERE standing <= 10;

-- q20: the bids in one category, each with its auction
SELECT b.*, item, description, opening, reserve, a.ts AS auction_ts, expires, seller, category, a.extra AS auction_extra
FROM bid b JOIN auction a ON b.auction = id WHERE category = 1;

-- q21: a bid's channel id, from the channel's name or from the link
SELECT auction, bidder, price, channel,
  CASE lower(channel) WHEN 'web' THEN '1' WHEN 'phone' THEN '2' WHEN 'tablet' THEN '3' WHEN 'mail' THEN '4'
    ELSE regexp_extract(url, '(^|&)channel_id=([^&]*)', 2) END AS channel_id
FROM bid
WHERE lower(channel) IN ('web', 'phone', 'tablet', 'mail') OR regexp_extract(url, '(^|&)channel_id=([^&]*)', 2) <> '';

-- q22: the three folders of a bid's link
SELECT auction, bidder, price, channel,
  split_part(url, '/', 4) AS folder1, split_part(url, '/', 5) AS folder2, split_part(url, '/', 6) AS folder3
FROM bid;
-- on Flink
SELECT auction, bidder, price, channel,
  split_index(url, '/', 3) AS folder1, split_index(url, '/', 4) AS folder2, split_index(url, '/', 5) AS folder3
FROM bid;
