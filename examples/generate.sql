-- Makes a year of orders for an imaginary shop. Every value comes from a hash, so each run gives the same rows.
COPY (
  WITH numbered AS (
    SELECT
      id,
      (hash(id, 'quantity') % 5 + 1)::INTEGER AS quantity,
      (hash(id, 'product') % 6 + 1)::INTEGER AS product_number,
      TIMESTAMP '2024-01-01' + to_microseconds(id * 158000000 + (hash(id, 'time') % 1000000)::BIGINT) AS ordered_at
    FROM range(1, 200001) AS ids (id)
  )
  SELECT
    id AS order_id,
    (hash(id, 'customer') % 20000 + 1)::INTEGER AS customer_id,
    ['Berlin', 'São Paulo', '杭州', 'Nairobi', 'Toronto'][(hash(id, 'city') % 5 + 1)::INTEGER] AS city,
    ['kettle', 'lamp', 'notebook', 'backpack', 'headphones', 'mug'][product_number] AS product,
    quantity,
    (quantity * [34.90, 59.00, 4.25, 79.99, 129.50, 8.75][product_number])::DECIMAL(10, 2) AS amount,
    ordered_at,
    CASE WHEN hash(id, 'shipped') % 20 > 0 THEN ordered_at::DATE + 2 END AS shipped_on
  FROM numbered
) TO 'data/orders/orders.parquet' (FORMAT parquet, ROW_GROUP_SIZE 50000);
