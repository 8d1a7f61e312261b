-- Paths are relative to this file. `npm start` makes the data, with generate.sql.

-- Which products bring in the most?
SELECT product, count(*) AS orders, sum(quantity) AS items, sum(amount) AS revenue
FROM 'data/orders/*.parquet'
GROUP BY product
ORDER BY revenue DESC;

-- How does each city do, and how many of its orders have not shipped?
SELECT
  city,
  count(DISTINCT customer_id) AS customers,
  sum(amount) AS revenue,
  count(*) FILTER (shipped_on IS NULL) AS not_shipped
FROM 'data/orders/*.parquet'
GROUP BY city
ORDER BY revenue DESC;

-- The latest orders. Decimals and microseconds are shown exactly.
SELECT *
FROM 'data/orders/*.parquet'
ORDER BY ordered_at DESC
LIMIT 5;
