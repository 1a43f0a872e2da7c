-- Nexmark's auction site. The macros build on those of data.sql.

-- Of every 50 positions, one is a person, three are auctions and 46 are bids. Positions are 10 ms
-- apart, so no two events tie in time. A tenth of them arrive up to 300 positions late.
CREATE OR REPLACE MACRO arrivals(low, high, first_place, last_place) AS TABLE
  SELECT
    n,
    TIMESTAMP '2025-03-01 18:00:00' + to_milliseconds(10 * n) AS ts,
    n // 50 + 1 AS persons,
    n // 50 * 3 + least(n % 50, 3) AS auctions
  FROM (
    SELECT n, n + CASE WHEN draw(n, 1, 10) = 0 THEN draw(n, 2, 300) ELSE 0 END AS arrival
    FROM range(greatest(0, low - 300), high) AS positions(n))
  WHERE n % 50 BETWEEN first_place AND last_place AND arrival BETWEEN low AND high - 1
  ORDER BY arrival, n;

CREATE OR REPLACE MACRO filler(n, stream, shortest, longest) AS
  left(md5(concat(stream, '<', n)) || md5(concat(stream, '>', n)), shortest + draw(n, stream, longest - shortest + 1));

-- Cents from a dollar to a million dollars, as many in each power of ten.
CREATE OR REPLACE MACRO cents(n, stream) AS pow(10, 2 + draw(n, stream, 600000) / 100000)::BIGINT;

-- Ids count from 1. So many times in 100 this is the hot id, which moves on with each hundred ids.
-- Otherwise it is among the latest ids, or one of the ten that are about to be given.
CREATE OR REPLACE MACRO chosen_id(n, stream, ids, latest, hot_percent) AS
  CASE WHEN draw(n, stream, 100) < hot_percent THEN ids - (ids - 1) % 100
    ELSE ids + 10 - draw(n, stream + 1, least(ids, latest) + 10) END;

CREATE OR REPLACE MACRO person_rows(low, high) AS TABLE
  SELECT
    persons AS id,
    concat('Member ', filler(draw(n, 3, 100), 4, 4, 8)) AS name,
    concat(filler(n, 5, 5, 9), '@', filler(n, 6, 4, 6), '.example') AS email,
    (1000000000000000 + draw(n, 7, 9000000000000000))::VARCHAR AS card,
    concat('Town ', draw(n, 8, 10)) AS city,
    ['CT', 'MA', 'ME', 'NH', 'RI', 'VT'][1 + draw(n, 9, 6)] AS state,
    ts,
    filler(n, 10, 64, 64) AS extra
  FROM arrivals(low, high, 0, 0);

-- An auction stays open while up to 200 more begin.
CREATE OR REPLACE MACRO auction_rows(low, high) AS TABLE
  SELECT
    auctions AS id,
    filler(n, 11, 3, 19) AS item,
    filler(n, 12, 32, 64) AS description,
    cents(n, 13) AS opening,
    cents(n, 13) + cents(n, 14) AS reserve,
    ts,
    ts + to_milliseconds(1 + draw(n, 15, 200 * 500 // 3)) AS expires,
    chosen_id(n, 16, persons, 1000, 75) AS seller,
    1 + draw(n, 18, 5) AS category,
    filler(n, 19, 64, 64) AS extra
  FROM arrivals(low, high, 1, 3);

-- Half of the bids come through the site's own channels, and the rest through 10,000 partners.
-- Nine partners in ten put an id in the link.
CREATE OR REPLACE MACRO bid_rows(low, high) AS TABLE
  SELECT
    chosen_id(n, 20, auctions, 100, 50) AS auction,
    chosen_id(n, 22, persons, 1000, 75) AS bidder,
    cents(n, 24) AS price,
    coalesce(['Web', 'Phone', 'Tablet', 'Mail'][route], concat('partner-', route)) AS channel,
    concat('https://auctions.example/', filler(route, 25, 3, 5), '/', filler(route, 26, 3, 5), '/',
      filler(route, 27, 3, 5), '/lot.html?view=1',
      CASE WHEN route > 4 AND draw(route, 28, 10) > 0 THEN concat('&channel_id=', draw(route, 29, 1000000000)) END) AS url,
    ts,
    filler(n, 30, 24, 40) AS extra
  FROM (
    SELECT *, CASE WHEN draw(n, 31, 2) = 0 THEN 1 + draw(n, 32, 4) ELSE 5 + draw(n, 33, 10000) END AS route
    FROM arrivals(low, high, 4, 49));
